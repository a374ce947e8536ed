"""The calls of libraries that define something: a test, a task, or a member of a model.

What they define is a symbol of the index, so a grammar must know them before any framework is
asked. They are only named here. What they mean is for `frameworks/` to say.
"""

# A function that is given to one of these, after a title, is a test of that title.
JAVASCRIPT_TESTS = ("it", "test", "specify")
JAVASCRIPT_MODIFIERS = ("only", "skip", "concurrent", "serial", "sequential", "fails", "failing")
JAVASCRIPT_MAKERS = ("each", "for", "skipIf", "runIf")  # as in `it.each(rows)("title", ...)`
PHP_TESTS = ("it", "test")
ELIXIR_TESTS = ("test", "property")

# Members that a symbol names
RUBY_SHARED_ACCESSORS = "cattr_reader cattr_accessor mattr_reader mattr_accessor class_attribute"
RUBY_DESCRIBED_MEMBERS = (
    "belongs_to has_one has_many has_and_belongs_to_many composed_of has_one_attached "
    "has_many_attached has_rich_text"
)
RUBY_ALIASES = "alias_attribute"
RUBY_DELEGATOR = "delegate"
# Methods whose body is a block
RUBY_SUBJECTS = "subject subject!"  # may leave out the name
RUBY_QUERY = "scope"  # is static, and gives what the call itself gives
RUBY_BLOCK_METHODS = f"let let! {RUBY_SUBJECTS} {RUBY_QUERY}"
# Blocks that are a part of a class, a class, or a function
RUBY_STATIC_BODY = "class_methods"
RUBY_CLASS_BODIES = f"included prepended {RUBY_STATIC_BODY}"
RUBY_OUTER_GROUPS = "describe shared_examples shared_examples_for shared_context"  # on a constant
RUBY_GROUPS = f"{RUBY_OUTER_GROUPS} context feature factory"
RUBY_AIDS = "before after around setup teardown factory"  # not tests, so not titled as they are
RUBY_NAMED_BLOCKS = (
    "it its specify example scenario test should before after around setup teardown task "
    "get post put patch delete"
)
