; The attributes and linkages that forbid inlining, or force it.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @plain() {
  ret void
}
define void @refuses() noinline {
  ret void
}
define weak void @weak() {
  ret void
}
define linkonce void @replaceable() {
  ret void
}
define linkonce_odr void @same_everywhere() {
  ret void
}
define available_externally void @imported() {
  ret void
}
define void @unprofiled() { ; no profile
  ret void
}
define void @coroutine() presplitcoroutine {
  ret void
}
define void @sanitized() sanitize_address {
  ret void
}
define void @strict() strictfp {
  ret void
}
define void @uses_null() null_pointer_is_valid {
  ret void
}
define void @no_memcpy() "no-builtin-memcpy" {
  ret void
}
define void @flushes() "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret void
}
define void @any_denormals() "denormal-fp-math"="dynamic,dynamic" {
  ret void
}
define void @flushes_floats() "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  ret void
}
define void @with_avx() "target-features"="+avx,+sse2" {
  ret void
}
define void @without_avx() "target-features"="-avx,+sse2" {
  ret void
}
define void @soft() "use-soft-float"="true" {
  ret void
}
define void @forced() alwaysinline sanitize_address {
  ret void
}
define void @collected() gc "erlang" {
  ret void
}
define void @catches() personality ptr @unwind_a {
  ret void
}
declare i32 @unwind_a(...)
declare i32 @unwind_b(...)

define void @main() {
  call void @plain() ; cost -30
  call void @refuses() ; stays
  call void @weak() ; stays
  call void @replaceable() ; stays
  call void @same_everywhere() ; cost -30
  call void @imported() ; cost -30
  call void @unprofiled() ; stays
  call void @coroutine() ; stays
  call void @sanitized() ; stays
  call void @strict() ; stays
  call void @uses_null() ; stays
  call void @no_memcpy() ; stays
  call void @flushes() ; stays
  call void @any_denormals() ; cost -30
  call void @flushes_floats() ; stays
  call void @with_avx() ; stays
  call void @without_avx() ; cost -30
  call void @soft() ; stays
  call void @forced() ; cost always
  call void @collected() ; cost -30
  call void @catches() ; cost -30
  call void @plain() noinline ; stays
  call void @forced() noinline ; stays
  call void @weak() alwaysinline ; cost always
  call void @main() ; stays
  ret void
}

define void @tolerant() strictfp null_pointer_is_valid "no-builtin-memcpy" "target-features"="+avx,+bmi" "use-soft-float"="true" {
  call void @plain() ; cost -30
  call void @strict() ; cost -30
  call void @uses_null() ; cost -30
  call void @no_memcpy() ; cost -30
  call void @with_avx() ; cost -30
  call void @soft() ; cost -30
  ret void
}

define void @no_builtins() "no-builtins" {
  call void @no_memcpy() ; cost -30
  ret void
}

define void @also_sanitized() sanitize_address {
  call void @plain() ; stays
  call void @sanitized() ; cost -30
  ret void
}

define void @also_flushes() "denormal-fp-math"="preserve-sign,preserve-sign" {
  call void @plain() ; stays
  call void @flushes() ; cost -30
  call void @any_denormals() ; cost -30
  ret void
}

define void @unoptimized() noinline optnone {
  call void @plain() ; stays
  call void @forced() ; cost always
  ret void
}

define void @other_runtime() gc "ocaml" personality ptr @unwind_b {
  call void @plain() ; cost -30
  call void @collected() ; stays
  call void @catches() ; stays
  call void @main() ; stays
  ret void
}

define void @same_runtime() gc "erlang" personality ptr @unwind_a {
  call void @collected() ; cost -30
  call void @catches() ; cost -30
  ret void
}
