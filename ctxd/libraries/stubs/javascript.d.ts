// What JavaScript's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.

interface Transparent<T> {}
interface Partial<T> extends Transparent<T> {}
interface Required<T> extends Transparent<T> {}
interface Readonly<T> extends Transparent<T> {}
interface NonNullable<T> extends Transparent<T> {}
interface Awaited<T> extends Transparent<T> {}
interface NoInfer<T> extends Transparent<T> {}
interface Omit<T> extends Transparent<T> {}
interface Pick<T> extends Transparent<T> {}

interface String {
  replace(): string;
  slice(): string;
  split(): string[];
  toLowerCase(): string;
  toUpperCase(): string;
  trim(): string;
}

interface Iterable<T> {}
interface AsyncIterable<T> extends Iterable<T> {}
interface Iterator<T> extends Iterable<T> {
  next(): { value: T };
}
interface IterableIterator<T> extends Iterator<T> {}
interface Generator<T> extends Iterator<T> {}
interface AsyncGenerator<T> extends Iterable<T> {}

declare class Array<T> implements Iterable<T> {
  static from<E, R>(items: Iterable<E>, change: (item: E) => R): R[];
  static from<E>(items: Iterable<E>): E[];
  at(): T;
  pop(): T;
  shift(): T;
  find(test: (item: T) => unknown): T;
  findLast(test: (item: T) => unknown): T;
  findIndex(test: (item: T) => unknown): number;
  findLastIndex(test: (item: T) => unknown): number;
  some(test: (item: T) => unknown): boolean;
  every(test: (item: T) => unknown): boolean;
  forEach(visit: (item: T) => unknown): void;
  filter(test: (item: T) => unknown): T[];
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  concat(): T[];
  reverse(): T[];
  toReversed(): T[];
  slice(): T[];
  splice(): T[];
  join(): string;
  map<R>(change: (item: T) => R): R[];
  flatMap<R>(change: (item: T) => Iterable<R>): R[];
  reduce<R>(add: (sum: R, item: T) => unknown, first?: R): R;
  reduceRight<R>(add: (sum: R, item: T) => unknown, first?: R): R;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
}
interface ReadonlyArray<T> extends Array<T> {}
interface list<T> extends Array<T> {} // `T[]` and literals
interface tuple<T> extends Array<T> {}

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  forEach(visit: (item: T) => unknown): void;
  keys(): Iterator<T>;
  values(): Iterator<T>;
}
interface ReadonlySet<T> extends Set<T> {}

declare class Map<K, V> implements Iterable<[K, V]> {
  get(): V;
  forEach(visit: (value: V, key: K) => unknown): void;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}
interface ReadonlyMap<K, V> extends Map<K, V> {}
interface WeakMap<K, V> extends Map<K, V> {}

interface Record<K, V> {}

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

interface PromiseLike<T> {
  then<R>(next?: (value: T) => Awaitable<R>): Promise<R>;
}
declare class Promise<T> implements PromiseLike<T> {
  static resolve<V>(value?: Awaitable<V>): Promise<V>;
  static all<V>(values: Iterable<Awaitable<V>>): Promise<V[]>;
  static race<V>(values: Iterable<Awaitable<V>>): Promise<V>;
  catch(): Promise<T>;
  finally(): Promise<T>;
}

interface Object {
  assign<V>(target: V): V;
  freeze<V>(target: V): V;
  keys(): string[];
  values<V>(record: Record<string, V>): V[];
  entries<V>(record: Record<string, V>): [string, V][];
}

declare function structuredClone<V>(original: V): V;
