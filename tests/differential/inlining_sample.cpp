// C++ for inlining.py: containers, exceptions, virtual and indirect calls, and structs by value.
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

struct Box {
    double low[3], high[3];
};

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

struct Circle : Shape {
    explicit Circle(double radius) : radius(radius)
    {
        if (radius < 0)
            throw std::invalid_argument("radius " + std::to_string(radius));
    }
    double area() const override { return M_PI * std::pow(radius, 2); }
    double radius;
};

struct Side : Shape {
    explicit Side(Box box) : box(box) {}
    double area() const override { return std::fabs((box.high[0] - box.low[0]) * box.high[1]); }
    Box box;
};

static Box grown(Box box, double margin)
{
    for (double &edge : box.high)
        edge += margin;
    return box;
}

static std::optional<double> parse(const std::variant<int, std::string> &field)
{
    if (const int *number = std::get_if<int>(&field))
        return *number;
    try {
        return std::stod(std::get<std::string>(field));
    } catch (const std::out_of_range &) {
        return std::nullopt;
    }
}

std::string describe(const std::vector<std::variant<int, std::string>> &fields, Box frame)
{
    std::vector<std::shared_ptr<Shape>> shapes{std::make_shared<Side>(grown(frame, 0.5))};
    for (const auto &field : fields)
        shapes.push_back(std::make_shared<Circle>(parse(field).value_or(1)));
    std::function<long(const Shape &)> bucket = [&](const Shape &shape) {
        return std::lround(shape.area()) % long(fields.size() + 1);
    };
    std::stable_sort(shapes.begin(), shapes.end(),
                     [](auto &a, auto &b) { return a->area() < b->area(); });
    std::unordered_map<long, int> counts;
    for (const auto &shape : shapes)
        counts[bucket(*shape)]++;
    std::ostringstream text;
    for (auto [key, count] : counts)
        text << key << ": " << std::clamp(count, 1, 9) << '\n';
    return text.str();
}
