// Draws the report as a treemap: the program, its files, their functions, and their lines.
// All text from the report goes into the page as text nodes, never as markup.
"use strict";
const report = JSON.parse(document.getElementById("data").textContent);
const FATES = ["lost", "recovered", "unchecked", "fresh"];
const GROUP_HEADING = 20, MOST_ROWS = 500;
const byId = id => document.getElementById(id);
const figure = number => number.toLocaleString("en-US");
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const sizeOf = node => sum(FATES, fate => node[fate]);
const riskOf = node => node.lost + node.recovered;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function leaf(name, counts, more) {
  return {name, ...Object.fromEntries(FATES.map(fate => [fate, counts[fate] || 0])), ...more};
}

function group(name, children, more) {
  const counts = Object.fromEntries(FATES.map(fate => [fate, sum(children, child => child[fate])]));
  const node = leaf(name, counts, {children, ...more});
  for (const child of children) child.parent = node;
  return node;
}

function functionNode(item) {
  const lines = item.lines.sort((a, b) => a.line - b.line).map(line =>
    leaf(line.line ? `${line.line}: ${(line.text || "").trim()}` : "no line", line,
         {line: line.line, text: line.text}));
  return group(item.outline, lines, {item, reason: item.reason});
}

function programNode() {
  const files = new Map();
  for (const item of report.functions) {
    const file = item.file || item.module;
    if (!files.has(file)) files.set(file, []);
    files.get(file).push(functionNode(item));
  }
  const children = [...files].map(([file, functions]) =>
    group(file.split("/").pop(), functions, {fullName: file}));
  const entries = report.unmatched_entries.map(entry =>
    leaf(entry.name, {[entry.state]: entry.total}, {reason: entry.reason}));
  if (entries.length) children.push(group("Unmatched entries", entries));
  return group("Program", children);
}

// Side by side, each fate as wide as its share.
function stripes(node) {
  let at = 0;
  const stops = FATES.filter(fate => node[fate]).map(fate =>
    `var(--${fate}) ${at}% ${at += 100 * node[fate] / sizeOf(node)}%`);
  return stops.length ? `linear-gradient(to right, ${stops})` : "";
}

function countsText(node) {
  return FATES.filter(fate => node[fate]).map(fate => `${figure(node[fate])} ${fate}`).join(", ");
}

// Fills the box with rows of tiles, and ends a row when one more would make them less square.
function layOut(nodes, {x, y, width, height}) {
  const waiting = nodes.filter(sizeOf).sort((a, b) => sizeOf(b) - sizeOf(a));
  const scale = width * height / sum(waiting, sizeOf), tiles = [];
  const area = index => sizeOf(waiting[index]) * scale;
  for (let first = 0, end; first < waiting.length; first = end) {
    const side = Math.min(width, height);
    const worstRatio = (all, last) =>
      Math.max(side ** 2 * area(first) / all ** 2, all ** 2 / (side ** 2 * area(last)));
    let all = area(first);
    for (end = first + 1; end < waiting.length; all += area(end++))
      if (worstRatio(all + area(end), end) > worstRatio(all, end - 1)) break;
    const depth = all / side, isColumn = width >= height;
    for (let index = first, along = 0; index < end; along += area(index++) / depth) {
      const length = area(index) / depth;
      tiles.push([waiting[index], isColumn ? {x, y: y + along, width: depth, height: length}
                                           : {x: x + along, y, width: length, height: depth}]);
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return tiles;
}

function drawTiles(nodes, room, levels) {
  for (const [node, box] of layOut(nodes, room)) {
    if (!(box.width >= 1 && box.height >= 1)) continue;
    const opens = levels > 1 && node.children && box.width > 50 && box.height > 2 * GROUP_HEADING;
    const title = [node.fullName || node.name, countsText(node), node.reason].filter(Boolean);
    const tile = element("button", {
      className: opens ? "tile group" : "tile", title: title.join("\n"), onclick: () => go(node)});
    Object.assign(tile.style, {
      left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px`,
      backgroundImage: opens ? "" : stripes(node)});
    if (box.width > 30 && box.height > 16) tile.append(element("span", {}, node.name));
    byId("map").append(tile);
    if (opens)
      drawTiles(node.children, {x: box.x + 3, y: box.y + GROUP_HEADING, width: box.width - 6,
                                height: box.height - GROUP_HEADING - 3}, levels - 1);
  }
}

const numberCell = (text, tag = "td") => element(tag, {className: "number"}, text);

function listOf(node) {
  const children = node.children.filter(sizeOf)
    .sort((a, b) => riskOf(b) - riskOf(a) || sizeOf(b) - sizeOf(a));
  const rows = children.slice(0, MOST_ROWS).map(child => {
    const bar = element("div", {className: "bar", title: countsText(child)});
    bar.style.backgroundImage = stripes(child);
    const name = element("button", {onclick: () => go(child)}, child.name);
    return element("tr", {},
      element("td", {}, name, element("div", {className: "faint"}, child.reason || "")),
      numberCell(figure(riskOf(child))), numberCell(figure(sizeOf(child))), numberCell(bar));
  });
  const heading = element("tr", {}, element("th", {}, "most at risk first"),
    numberCell("at risk", "th"), numberCell(report.unit, "th"), element("th", {}));
  const rest = children.length - rows.length;
  return [element("table", {className: "list"}, heading, ...rows),
          element("p", {className: "faint"}, rest ? `and ${figure(rest)} more` : "")];
}

function sourceOf(node, chosen) {
  const {file, module, line, state, renamed_from: former, reason} = node.item;
  const rows = node.children.map((child, index) => {
    const fates = FATES.filter(fate => child[fate]);
    const count = numberCell(fates.length ? figure(sizeOf(child)) : "");
    count.style.backgroundImage = stripes(child);
    const row = element("tr", {title: countsText(child)}, count,
      element("td", {className: "number faint"}, fates.join("/")),
      element("td", {className: "number faint"}, child.line || ""),
      element("td", {}, child.line ? child.text || "" : "(no line)"));
    row.classList.toggle("gap", index > 0 && child.line > node.children[index - 1].line + 1);
    row.classList.toggle("chosen", child === chosen);
    return row;
  });
  const verdict = [state + (former ? ` from ${former}` : ""), reason].filter(Boolean).join(": ");
  return [element("p", {className: "faint"}, file ? `${file}:${line}` : module),
          element("p", {}, verdict), element("table", {className: "source"}, ...rows)];
}

const trailOf = node => node.parent ? [...trailOf(node.parent), node] : [node];

// The address holds the place, so that the browser's history and links work.
function go(node) {
  location.hash = trailOf(node).slice(1).map(step => step.parent.children.indexOf(step)).join("/");
}

function draw() {
  const chosen = (location.hash.match(/\d+/g) || [])
    .reduce((node, index) => node.children?.[index] || node, program);
  const node = chosen.children ? chosen : chosen.parent, map = byId("map");
  byId("trail").replaceChildren(...trailOf(node).flatMap(step =>
    [step.parent ? " / " : "", element("button", {onclick: () => go(step)}, step.name)]));
  map.replaceChildren();
  drawTiles(node.children, {x: 0, y: 0, width: map.clientWidth, height: map.clientHeight}, 2);
  byId("details").replaceChildren(element("h2", {}, node.item?.name || node.fullName || node.name),
    ...(node.item ? sourceOf(node, chosen) : listOf(node)));
  document.querySelector(".chosen")?.scrollIntoView({block: "nearest"});
}

function drawHeader() {
  const {summary, unit} = report, percent = number => `${number.toFixed(2)}%`;
  document.title = byId("title").textContent =
    `${percent(summary.fit_percent)} of ${report.profile} fits`;
  byId("summary").textContent = [
    `${figure(summary.total)} ${unit} checked in ${report.modules} ` +
      `module${report.modules === 1 ? "" : "s"}.`,
    summary.fresh_only ? "Only what is fresh counts." : "What is fresh or recovered counts.",
    summary.applied === null ? "" : `The compiler applies ${percent(summary.applied_percent)}.`,
    summary.passed === null ? "" : `The gate ${summary.passed ? "passes" : "fails"}.`].join(" ");
  byId("total").style.backgroundImage = stripes(summary);
  byId("legend").append(...FATES.map(fate => element("span", {},
    element("i", {style: `background: var(--${fate})`}), `${figure(summary[fate])} ${fate}`)));
}

const program = programNode();
drawHeader();
draw();
addEventListener("hashchange", draw);
addEventListener("resize", draw);
