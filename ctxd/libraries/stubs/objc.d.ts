// What Foundation's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.
// Objective-C has no generic methods, so this is TypeScript.

interface AnyValue<T> {
  class(): T;
  copy(): T;
}
interface AnyType<T> extends AnyValue<T> {
  "new"(): T;
}
interface Iterable<T> {
  objectAtIndex(): T;
  firstObject(): T;
  lastObject(): T;
}
interface dict<K, V> {
  objectForKey(): V;
}
interface NSDictionary<K, V> extends dict<K, V> {}
interface NSMutableDictionary<K, V> extends dict<K, V> {}
