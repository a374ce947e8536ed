// What Ruby's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.
// Ruby has no syntax for types, so this is TypeScript. A block is the last parameter.

declare function Array<E>(items: Iterable<E>): E[];

interface AnyValue<T> {
  dup(): T;
  clone(): T;
  freeze(): T;
  itself(): T;
  presence(): T;
  tap(visit: (value: T) => unknown): T;
  then<R>(change: (value: T) => R): R;
  yield_self<R>(change: (value: T) => R): R;
}
interface AnyType<T> {
  "new"(): T;
  instance(): T;
  allocate(): T;
}

interface Iterable<T> {
  "[]"(): T;
  at(): T;
  fetch(): T;
  shift(): T;
  pop(): T;
  delete(): T;
  first(): T;
  last(): T;
  sample(): T;
  min(): T;
  max(): T;
  find(visit: (item: T) => unknown): T;
  detect(visit: (item: T) => unknown): T;
  min_by(visit: (item: T) => unknown): T;
  max_by(visit: (item: T) => unknown): T;
  select(visit: (item: T) => unknown): this;
  filter(visit: (item: T) => unknown): this;
  reject(visit: (item: T) => unknown): this;
  sort_by(visit: (item: T) => unknown): this;
  uniq(visit: (item: T) => unknown): this;
  each(visit: (item: T) => unknown): this;
  each_with_index(visit: (item: T) => unknown): this;
  reverse_each(visit: (item: T) => unknown): this;
  with_index(visit: (item: T) => unknown): this;
  reverse(): this;
  compact(): this;
  flatten(): this;
  take(): this;
  drop(): this;
  to_a(): this;
  to_set(): this;
  shuffle(): this;
  merge(): this;
  concat(): this;
  lazy(): this;
  values(): this;
  "+"(): this;
  "-"(): this;
  "|"(): this;
  "&"(): this;
  "<<"(): this;
  sort(order: (a: T, b: T) => unknown): this;
  map<R>(change: (item: T) => R): R[];
  collect<R>(change: (item: T) => R): R[];
  filter_map<R>(change: (item: T) => R): R[];
  flat_map<R>(change: (item: T) => Iterable<R>): R[];
  inject(step: (sum: unknown, item: T) => unknown): unknown;
  reduce(step: (sum: unknown, item: T) => unknown): unknown;
}

interface dict<K, V> {
  "[]"(): V;
  fetch(): V;
  delete(): V;
  keys(): K[];
  values(): V[];
  merge(): this;
  each(visit: (key: K, value: V) => unknown): this;
  each_pair(visit: (key: K, value: V) => unknown): this;
  select(test: (key: K, value: V) => unknown): this;
  reject(test: (key: K, value: V) => unknown): this;
  each_value(visit: (value: V) => unknown): this;
  transform_values<R>(change: (value: V) => R): dict<K, R>;
  map<R>(change: (key: K, value: V) => R): R[];
}
