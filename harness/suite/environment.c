#include "harness/suite/environment.h"

static const char passed_on[] =
    "PATH HOME TERM " TEMPORARY_FOLDER_VARIABLES " SOURCE_DATE_EPOCH SSH_AUTH_SOCK "
    "LD_LIBRARY_PATH LD_PRELOAD LIBRARY_PATH FILECHECK_OPTS GTEST_FILTER "
    "CLANG CLANG_TOOLCHAIN_PROGRAM_TIMEOUT LLDB LLVM_PROFILE_FILE LLVM_SYMBOLIZER_PATH "
    "ASAN_OPTIONS ASAN_SYMBOLIZER_PATH HWASAN_OPTIONS HWASAN_SYMBOLIZER_PATH "
    "LSAN_OPTIONS LSAN_SYMBOLIZER_PATH MSAN_OPTIONS MSAN_SYMBOLIZER_PATH RTSAN_OPTIONS "
    "TSAN_OPTIONS TSAN_SYMBOLIZER_PATH UBSAN_OPTIONS UBSAN_SYMBOLIZER_PATH "
    "SANITIZER_IGNORE_CVE_2016_2143 DFLTCC QEMU_CPU QEMU_LD_PREFIX "
    "ADB ADB_SERVER_SOCKET ANDROID_SERIAL AVRLIT_BOARD AVRLIT_PORT";

Env environment_for_tests(Arena *arena, const Env *caller, StrList also)
{
    Env env = {0};
    for (Str names = str_from(passed_on); names.len > 0;) {
        Str name = str_take_until(&names, ' '), value = env_get(caller, name);
        if (value.len > 0)
            env_set(arena, &env, name, value);
    }
    env_set(arena, &env, STR("LLVM_DISABLE_CRASH_REPORT"), STR("1"));
    vec_each (name, &also)
        if (env_get(caller, *name).ptr)
            env_set(arena, &env, *name, env_get(caller, *name));
    return env;
}
