// What Swift's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.

class AnyType<T> { func `init`() -> T {} }

class Iterable<T> {
    func first(_ test: (T) -> Bool) -> T {}
    func last(_ test: (T) -> Bool) -> T {}
    func remove() -> T {}
    func removeFirst() -> T {}
    func removeLast() -> T {}
    func popLast() -> T {}
    func filter(_ test: (T) -> Bool) -> [T] {}
    func sorted(_ order: (T, T) -> Bool) -> [T] {}
    func reversed() -> [T] {}
    func map<R>(_ change: (T) -> R) -> [R] {}
    func compactMap<R>(_ change: (T) -> R) -> [R] {}
    func flatMap<R>(_ change: (T) -> Iterable<R>) -> [R] {}
    func reduce<R>(_ initial: R, _ step: (R, T) -> R) -> R {}
}
class dict<K, V> {
    func map<R>(_ change: (K, V) -> R) -> [R] {}
    func filter(_ test: (K, V) -> Bool) -> [K: V] {}
}
class Dictionary<K, V>: dict<K, V> {}
class Result<T> { func get() -> T {} }
class EventLoopFuture<T>: Result<T> { func wait() -> T {} }
