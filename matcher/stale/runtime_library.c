#include "matcher/stale/runtime_library.h"

#include "base/text.h"

/* By their number of fixed parameters. A function with another number only shares the name. */
static const char *const names_by_arity[] = {
    "abort fork getchar getchar_unlocked tmpfile",

    "_ZdaPv _ZdlPv _Znam _Znwm abs acos acosf asin asinf atan atanf atexit atof atoi atol atoll "
    "cbrt cbrtf ceil ceilf cos cosf cosh coshf exit exp exp2 exp2f expf fabs fabsf fclose feof "
    "ferror fflush ffs fgetc fileno floor floorf free ftell getc getenv gets htonl htons isascii "
    "isdigit labs llabs log log10 log10f log2 log2f logf malloc ntohl ntohs perror printf putchar "
    "puts remove rewind rint rintf round roundf scanf sin sinf sinh sinhf sqrt sqrtf strdup strlen "
    "system tan tanf tanh tanhf toascii trunc truncf unlink valloc wcslen",

    "_ZdaPvm _ZdlPvm _ZnamRKSt9nothrow_t _ZnamSt11align_val_t _ZnwmRKSt9nothrow_t "
    "_ZnwmSt11align_val_t access aligned_alloc atan2 atan2f bzero calloc copysign copysignf fmax "
    "fmaxf fmin fminf fmod fmodf fopen fprintf fputc fputs frexp fscanf gettimeofday ldexp "
    "memalign modf open pow powf putc realloc rename sprintf sscanf stat stpcpy strcasecmp strcat "
    "strchr strcmp strcpy strcspn strndup strnlen strpbrk strrchr strspn strstr strtod strtok "
    "ungetc vprintf",

    "bcmp bcopy fgets fseek memchr memcmp memcpy memmove mempcpy memrchr memset posix_memalign "
    "read snprintf stpncpy strlcat strlcpy strncasecmp strncat strncmp strncpy strtok_r strtol "
    "strtoll strtoul strtoull vfprintf vsprintf write",

    "fread fwrite memccpy pread pwrite qsort vsnprintf",
};

static size_t arity(const IrFunction *function)
{
    Str type = function->type;
    if (str_ends_with(type, STR("()")) || str_ends_with(type, STR("(...)")))
        return 0;
    return str_count_byte(type, ',') + !str_ends_with(type, STR("...)"));
}

Nodes library_definitions(Arena *arena, const IrModule *module)
{
    Nodes found = {0};
    for (size_t count = 0; count < COUNT_OF(names_by_arity); count++) {
        for (Str names = str_from(names_by_arity[count]); names.len > 0;) {
            const IrFunction *function = ir_module_function(module, str_take_until(&names, ' '));
            if (function && function->is_definition && arity(function) == count)
                vec_push(arena, &found, (uint32_t)function->index);
        }
    }
    vec_sort(&found, node_order);
    return found;
}

bool library_has_name(Str name)
{
    for (size_t count = 0; count < COUNT_OF(names_by_arity); count++)
        if (text_is_among(name, names_by_arity[count]))
            return true;
    return false;
}
