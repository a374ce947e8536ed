"""C and C++: what macros and `#if` do to the syntax, and which of several namesakes is meant."""

from textwrap import dedent

import pytest

from ctxd.languages import parse


def defined(path, text):
    facts = parse(path, f"{dedent(text)}\nint last(void) {{ return 0; }}\n".encode()).facts()
    *symbols, last = facts.symbols
    assert (last.name, last.parent) == ("last", -1)
    return " ".join(symbol.qualified_name for symbol in symbols), facts.gaps


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("int ZEXPORT f(stream s) {}", "f"),
        ("local uLong f(void) {}", "f"),
        ("API DWORD WINAPI f(IN HANDLE h, char FAR *p, int n UNUSED) {}", "f"),
        ("ULONG\nf(void) {}", "f"),
        ("PUBLIC(char *) f(void) {}", "f"),
        ("UNUSED(static int f(int a)) {}", "f"),
        ("int g OF((int a));\nAPI number (h) (state *s);\nint (f)(int a) {}", "f"),
        ("char **f(p, n)\n  char *p;\n  DWORD n;\n{\n}", "f"),
        ("BEGIN_DECLS\nmodule_init(start)\nstatic int f(void) {}\nEND_DECLS", "f"),
        ("typedef BOOL (CALLBACK *handler)(int);", "handler"),
        ("struct PACKED s { int a ALIGNED(4); };", "s s.a"),
        ("enum e {\n A,\n#define A A\n B\n};", "e e.A A e.B"),
        ("#define A 1 /* one\n */ + 2\nint f(void) {}", "A f"),
        ("#ifdef X\nint f(void) {}\n#else\nint g(void) {}\n#endif", "f g"),
        ("#if 0\nnot code, isn't it {\n#endif", ""),
        ("void f(void) {\n switch_on(x) {\n  on(A) { go(); }\n }\n}", "f"),
        ("void f(void) {\n struct s FAR *p = cast(struct s *, q);\n}", "f"),
    ],
)
def test_macros_in_c_cost_no_definition(text, names):
    assert defined("a.c", text) == (names, [])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("BEGIN_NAMESPACE\nclass API DEPRECATED(1) A final : B {};\nEND_NAMESPACE", "A"),
        ("class API A;", ""),
        ("struct A { Out &(*write)(Out &, T1); };", "A A.write"),
        ("extern template API auto f<char>(A) -> B<char>;", ""),
        ("namespace a VISIBLE(default) { inline namespace v1 { int f() {} } }", "a f"),
        (
            "class A {\n Q_OBJECT\n A();\npublic slots:\n void f();\nsignals:\n void g();\n};",
            "A A.A A.f A.g",
        ),
        ("struct A { int a GUARDED_BY(m); void f() const REQUIRES(m) OVERRIDE; };", "A A.a A.f"),
        ("struct A {\n _LIB_CONSTEXPR\n void\n f() _LIB_NOEXCEPT\n {}\n};", "A A.f"),
        ("template <class T, ENABLE_IF(is<T>::value)>\nCONSTEXPR auto f(T t) -> T {}", "f"),
        (
            "struct A { API operator bool() const {} bool operator ==(A) {} };",
            "A A.operator bool A.operator==",
        ),
        (
            'FLAG(int, size, 8, "help");\nTEST(Suite, adds) {}\nCASE("it adds") {}',
            "Suite.adds CASE",
        ),
    ],
)
def test_macros_in_cpp_cost_no_definition(text, names):
    assert defined("a.cpp", text) == (names, [])


@pytest.mark.parametrize(
    "text",
    [
        "int f(int a) {\n#ifdef X\n if (a) {\n#else\n if (!a) {\n#endif\n }\n}",
        "\n#ifdef X\nint f(int a)\n#else\nint f(a) int a;\n#endif\n{}",
        "int f(int a) {\n#ifdef X\n if (a\n#else\n if (b\n#endif\n && c) {}\n}",
    ],
)
def test_of_two_ways_to_write_one_construct_the_second_is_reported(text):
    assert defined("a.c", text) == ("f", [(5, 5)])


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("struct s { int (*f)(void); };\nstatic int g(void) { return 0; }", "c"),
        ("struct S {\n int f() { return 0; }\n};", "cpp"),
        ("struct S {\n int a;\n void f(int);\n};", "cpp"),
        ("struct S : Base {};", "cpp"),
        ("int f(const S &s);", "cpp"),
        ("using Id = int;", "cpp"),
    ],
)
def test_a_header_is_read_in_its_own_language(text, language):
    assert parse("a.h", text.encode()).facts().language == language


def test_the_header_that_is_included_wins(check_uses):
    files = """
        #- app/main.c
        #include "net/all.h"
        int ma$0in(void) { return LIMIT + open_it() + assert(1); }
        #- app/config.h
        #define LIMIT 1
        #define assert(x)
        #- app/other.c
        int open_it(void) { return 0; }
        #- include/net/all.h
        #include "config.h"
        int open_it(void);
        #- include/net/config.h
        #define LIMIT 2
        #- net/socket.c
        #include <net/all.h>
        int open_it(void) { return 1; }
        """
    check_uses(files, "include/net/config.h:LIMIT net/socket.c:open_it")


def test_macros_and_dropped_arms_count_as_references(check_references):
    files = """
        #- a.c
        int ra$0te(void) { return 2; }
        #define TWICE(rate) (rate * 2)
        #define TAX (rate() * 2)
        int f(void) {
        #ifdef X
          if (1) {
        #else
          if (rate()) {
        #endif
          }
        }
        """
    check_references(files, "a.c:3 a.c:8?")


def test_nested_namesakes_and_template_parameters(check_uses):
    files = """
        #- a.cpp
        struct Key { void size() {} };
        struct Reader { struct Rep; };
        struct Reader::Rep { void close(); };
        void Reader::Rep::close() {}
        #- b.cpp
        struct Writer { struct Rep; enum { LIMIT }; static void log() {} };
        struct Writer::Rep { void close(); template <class Key> void put(Key key); };
        void Writer::Rep::close() {}
        template <class Key> void Writer::Rep::p$0ut(Key key) { key.size(); close(); log(); }
        """
    check_uses(files, "b.cpp:Writer b.cpp:Writer.Rep b.cpp:Rep.close b.cpp:Writer.log")


def test_values_are_followed_through_auto_and_containers(check_callers):
    files = """
        #- a.cpp
        struct Sink { void re$0set() {} };
        template <class T> struct Ref { T *operator->(); };
        auto make() -> Sink *;
        auto find() -> Sink * { return 0; }
        void trailing() { auto s = find(); s->reset(); }
        void array(Sink *all) { all[1].reset(); }
        void own(Ref<Sink> ref) { ref->reset(); }
        void cast(void *p) { static_cast<Sink *>(p)->reset(); }
        void entry(std::map<int, Sink> m) { m.find(1)->second.reset(); }
        void bound(std::map<int, Sink> m) { for (auto &[id, sink] : m) sink.reset(); }
        void pointer(std::unique_ptr<Sink> p) { p.reset(); }
        """
    check_callers(files, "a.cpp:trailing a.cpp:array a.cpp:own a.cpp:cast a.cpp:entry a.cpp:bound")


def test_a_constructor_is_called_in_many_ways(check_callers):
    files = """
        #- a.h
        class Lock { public: Lock(int n = 0); Lock(const char *name); };
        #- a.cpp
        #include "a.h"
        Lock::Lock(const char *name) {}
        Lock::Lo$0ck(int n) {}
        #- b.cpp
        #include "a.h"
        struct Heir : Lock { Heir() : Lock(1) {} };
        void plain() { Lock lock; }
        void vexing(int n) { Lock lock(n); }
        void braces() { Lock lock{1}; }
        void made() { std::make_unique<Lock>(1); }
        void fresh() { new Lock(1); }
        void named() { Lock lock("a"); Lock *other; }
        """
    callers = ["Heir.Heir", "plain", "vexing", "braces", "made", "fresh"]
    check_callers(files, " ".join(f"b.cpp:{name}" for name in callers))


def test_a_namespace_that_a_macro_opens(check_callers):
    files = """
        #- lib.hpp
        #define LIB_BEGIN namespace lib {
        LIB_BEGIN
        inline int for$0mat() { return 1; }
        LIB_END
        #- a.cpp
        #include "lib.hpp"
        void ours() { lib::format(); }
        void theirs() { std::format(); }
        """
    check_callers(files, "a.cpp:ours")


def test_a_macro_that_renames_a_function_does_not_hide_it(check_callers):
    files = """
        #- conf.h
        #define sum lib_sum
        #- sum.c
        #include "conf.h"
        int s$0um(void) { return 1; }
        #- main.c
        #include "conf.h"
        int main(void) { return sum(); }
        """
    check_callers(files, "main.c:main")


def test_another_platforms_function_lists_its_callers_by_name(check_references):
    files = """
        #- unix/poll.c
        void poll_once(void) {}
        #- win/poll.c
        void poll_$0once(void) {}
        #- main.c
        int main(void) { poll_once(); }
        #- own.c
        static void poll_once(void) {}
        void own(void) { poll_once(); }
        """
    check_references(files, "main.c:1?")


def test_using_holds_where_its_header_is_included_and_is_relative(check_uses):
    files = """
        #- lib.hpp
        namespace lib {
        namespace io { void print() {} }
        namespace detail { void check() {} }
        namespace more { void extra() {} void other() {} }
        }
        using namespace lib::io;
        #- a.cpp
        #include "lib.hpp"
        namespace lib::app {
        using namespace detail;
        using more::extra;
        }
        namespace lib::app {
        void r$0un() { check(); extra(); print(); }
        }
        """
    check_uses(files, "lib.hpp:check lib.hpp:extra lib.hpp:print")


def test_a_type_that_a_header_is_using(check_callers):
    files = """
        #- lib.hpp
        namespace lib { struct Text { void tr$0im() {} }; }
        using lib::Text;
        #- a.cpp
        #include "lib.hpp"
        void run(Text text) { text.trim(); }
        """
    check_callers(files, "a.cpp:run")


def test_a_base_that_makes_its_subclass_calls_the_constructor(check_callers):
    files = """
        #- a.cpp
        struct Store { static Store *open(); };
        struct Disk : Store { Di$0sk() {} };
        Store *Store::open() { return new Disk(); }
        """
    check_callers(files, "a.cpp:Store.open")
