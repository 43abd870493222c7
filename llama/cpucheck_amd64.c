// Stops the vector build on a CPU that cannot run it. llama.cpp's C++
// constructors run before Go does and already use those instructions, so this
// is a constructor too, the earliest, and itself compiled for any x86-64.

#ifdef __AVX2__
#pragma GCC target("arch=x86-64")

#include <unistd.h>

__attribute__((constructor(101))) static void check_cpu(void) {
    static const char message[] =
        "saysh: this build needs AVX2, FMA and BMI2, which this CPU lacks\n"
        "use the compat build: the linux-amd64-compat archive, or `make BUILD=compat`\n";

    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) {
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        _exit(1);
    }
}
#endif
