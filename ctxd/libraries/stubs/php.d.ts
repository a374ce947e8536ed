// What PHP's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.
// PHP has no syntax for generics, so this is TypeScript.

declare function array_pop<E>(items: Traversable<E>): E;
declare function array_shift<E>(items: Traversable<E>): E;
declare function current<E>(items: Traversable<E>): E;
declare function end<E>(items: Traversable<E>): E;
declare function reset<E>(items: Traversable<E>): E;
declare function next<E>(items: Traversable<E>): E;
declare function array_first<E>(items: Traversable<E>): E;
declare function array_last<E>(items: Traversable<E>): E;
declare function array_find<E>(items: Traversable<E>): E;
declare function array_values<E>(items: Traversable<E>): E[];
declare function array_filter<E>(items: Traversable<E>): E[];
declare function array_slice<E>(items: Traversable<E>): E[];
declare function array_reverse<E>(items: Traversable<E>): E[];
declare function array_unique<E>(items: Traversable<E>): E[];
declare function array_merge<E>(items: Traversable<E>): E[];
declare function array_diff<E>(items: Traversable<E>): E[];
declare function iterator_to_array<E>(items: Traversable<E>): E[];
declare function collect<E>(items: Traversable<E>): E[];
declare function ArrayIterator<E>(items: Traversable<E>): E[];
declare function ArrayObject<E>(items: Traversable<E>): E[];
declare function array_map<R>(change: () => R): R[];

// An enum
interface AnyType<T> {
  from(): T;
  tryFrom(): T;
  cases(): T[];
}

// The collections of SPL, Doctrine and Laravel
interface Traversable<T> {
  get(): T;
  last(): T;
  current(): T;
  pop(): T;
  shift(): T;
  top(): T;
  dequeue(): T;
  offsetGet(): T;
  find(): T;
  firstWhere(): T;
  sole(): T;
  random(): T;
  first(test: (item: T) => unknown): T;
  all(): this;
  toArray(): this;
  getIterator(): this;
  getValues(): this;
  getArrayCopy(): this;
  where(): this;
  whereIn(): this;
  whereNotIn(): this;
  reverse(): this;
  slice(): this;
  take(): this;
  merge(): this;
  concat(): this;
  values(): this;
  filter(visit: (item: T) => unknown): this;
  reject(visit: (item: T) => unknown): this;
  sortBy(visit: (item: T) => unknown): this;
  sortByDesc(visit: (item: T) => unknown): this;
  unique(visit: (item: T) => unknown): this;
  keyBy(visit: (item: T) => unknown): this;
  each(visit: (item: T) => unknown): this;
  sort(order: (a: T, b: T) => unknown): this;
  map<R>(change: (item: T) => R): R[];
  flatMap<R>(change: (item: T) => Traversable<R>): R[];
  reduce(step: (sum: unknown, item: T) => unknown): unknown;
}

// Given `A::class`, these make or find an `A`, in containers and test frameworks alike.
interface ByClassName {
  get<E>(name: ClassName<E>): E;
  make<E>(name: ClassName<E>): E;
  makeWith<E>(name: ClassName<E>): E;
  app<E>(name: ClassName<E>): E;
  resolve<E>(name: ClassName<E>): E;
  create<E>(name: ClassName<E>): E;
  createMock<E>(name: ClassName<E>): E;
  createStub<E>(name: ClassName<E>): E;
  getService<E>(name: ClassName<E>): E;
}
