// What Dart's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.

abstract class Iterable<T> {
  T elementAt();
  T firstWhere(bool Function(T) test);
  T lastWhere(bool Function(T) test);
  T singleWhere(bool Function(T) test);
  T removeAt();
  T removeLast();
  Iterable<T> where(bool Function(T) test);
  Iterable<T> take();
  Iterable<T> skip();
  List<T> toList();
  Set<T> toSet();
  Iterable<R> map<R>(R Function(T) change);
}
abstract class Map<K, V> extends dict<K, V> {
  V remove();
  V putIfAbsent();
  void forEach(void Function(K, V) visit);
}
abstract class Future<T> {}
abstract class FutureOr<T> extends Future<T> {}
