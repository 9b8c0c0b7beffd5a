// The built-in types that carry the project's types through to a member access.
// Members that are not listed are still known to be outside. `[Symbol.element]` is what an iterator
// yields.
export {};

interface Object {
  constructor: Function;
  prototype: Object;
  toString(): string;
  valueOf(): Object;
  hasOwnProperty(key): boolean;
}

declare const Object: {
  prototype: { hasOwnProperty(key): boolean; toString(): string };
  keys(value): string[];
  getOwnPropertyNames(value): string[];
  values<T>(value: Record<string, T>): T[];
  entries<T>(value: Record<string, T>): [string, T][];
  fromEntries<T>(entries: Iterable<[string, T]>): Record<string, T>;
  groupBy<T>(items: Iterable<T>, key: (item: T) => string): Record<string, T[]>;
  assign<T, U, V>(target: T, source?: U, last?: V, ...more): V & U & T;
  create<T>(prototype: T, properties?): T;
  freeze<T>(value: T): T;
  seal<T>(value: T): T;
  defineProperty<T>(value: T, key, descriptor): T;
  defineProperties<T>(value: T, descriptors): T;
};

declare const JSON: { parse(text: string, reviver?): any; stringify(value, ...more): string };
declare const Reflect: { get(target, key): any; ownKeys(target): string[] };
declare function structuredClone<T>(value: T): T;

interface Function {
  name: string;
  length: number;
  call(receiver, ...values): any;
  apply(receiver, values?): any;
  bind(receiver, ...values): Function;
}

declare class Number {
  toFixed(digits?: number): string;
}

declare class Boolean {}
declare class Symbol {}

declare class String {
  length: number;
  [Symbol.iterator](): Iterator<string>;
  charAt(index: number): string;
  charCodeAt(index: number): number;
  endsWith(text: string): boolean;
  includes(text: string): boolean;
  indexOf(text: string): number;
  match(pattern): string[];
  matchAll(pattern): Iterator<string[]>;
  padEnd(length: number, filler?): string;
  padStart(length: number, filler?): string;
  repeat(count: number): string;
  replace(pattern, replacement: string | ((match: string, group: string) => string)): string;
  replaceAll(pattern, replacement: string | ((match: string, group: string) => string)): string;
  slice(start?: number, end?: number): string;
  split(separator, limit?: number): string[];
  startsWith(text: string): boolean;
  substring(start: number, end?: number): string;
  toLowerCase(): string;
  toUpperCase(): string;
  trim(): string;
}

// A type with one value, such as "open" or an enum's member.
interface Literal<Spelling> extends String {}

// What `value is T` returns.
interface TypeGuard<T> extends GuardAnswer<boolean> {}
interface GuardAnswer<B> {}

declare class RegExp {
  exec(text: string): string[];
  test(text: string): boolean;
}

declare class Error {
  name: string;
  message: string;
  stack: string;
}

interface Iterable<T> {
  [Symbol.iterator](): Iterator<T>;
  [Symbol.asyncIterator](): Iterator<T>;
}

interface IteratorResult<T> extends PromiseLike<IteratorResult<T>> {
  done: boolean;
  value: T;
}

interface Iterator<T> extends Iterable<T> {
  [Symbol.element]: T;
  next(value?): IteratorResult<T>;
  map<U>(convert: (item: T) => U): Iterator<U>;
  filter(test: (item: T) => boolean): Iterator<T>;
  toArray(): T[];
}

type IterableIterator<T> = Iterator<T>;
type Generator<T> = Iterator<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = Iterator<T>;
type AsyncIterableIterator<T> = Iterator<T>;
type AsyncGenerator<T> = Iterator<T>;

declare class Array<T> implements Iterable<T> {
  constructor(...items);
  static isArray(value): value is any[];
  static from<S>(items: Iterable<S>): S[];
  static from<S, U>(items: Iterable<S>, convert: (item: S, index: number) => U): U[];
  static of<S>(...items: S[]): S[];
  [index: number]: T;
  length: number;
  at(index: number): T;
  concat(...items: (T | T[])[]): T[];
  entries(): Iterator<[number, T]>;
  every(test: (item: T, index: number, all: T[]) => boolean): boolean;
  fill(item: T): T[];
  filter<S extends T>(test: (item: T, index: number, all: T[]) => item is S): S[];
  find<S extends T>(test: (item: T, index: number, all: T[]) => item is S): S;
  findIndex(test: (item: T, index: number) => boolean): number;
  findLast(test: (item: T, index: number) => boolean): T;
  findLastIndex(test: (item: T, index: number) => boolean): number;
  flat<U>(depth?: number): (T | T[number])[];
  flatMap<U>(convert: (item: T, index: number) => U[] | U): U[];
  forEach(visit: (item: T, index: number, all: T[]) => void): void;
  includes(item: T): boolean;
  indexOf(item: T): number;
  join(separator?: string): string;
  keys(): Iterator<number>;
  lastIndexOf(item: T): number;
  map<U>(convert: (item: T, index: number, all: T[]) => U): U[];
  pop(): T;
  push(...items: T[]): number;
  reduce(fold: (sum: T, item: T, index: number) => T): T;
  reduce<U>(fold: (sum: U, item: T, index: number) => U, start: U): U;
  reduceRight<U>(fold: (sum: U, item: T, index: number) => U, start?: U): U;
  reverse(): T[];
  shift(): T;
  slice(start?: number, end?: number): T[];
  some(test: (item: T, index: number, all: T[]) => boolean): boolean;
  sort(compare?: (a: T, b: T) => number): T[];
  splice(start: number, count?: number, ...items: T[]): T[];
  toReversed(): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  unshift(...items: T[]): number;
  values(): Iterator<T>;
  with(index: number, item: T): T[];
}

type ReadonlyArray<T> = T[];
type ArrayLike<T> = T[];

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  size: number;
  clear(): void;
  delete(key: K): boolean;
  entries(): Iterator<[K, V]>;
  forEach(visit: (value: V, key: K) => void): void;
  get(key: K): V;
  has(key: K): boolean;
  keys(): Iterator<K>;
  set(key: K, value: V): this;
  values(): Iterator<V>;
}

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  size: number;
  add(item: T): this;
  clear(): void;
  delete(item: T): boolean;
  forEach(visit: (item: T) => void): void;
  has(item: T): boolean;
  keys(): Iterator<T>;
  values(): Iterator<T>;
}

declare class WeakMap<K, V> extends Map<K, V> {}
declare class WeakSet<T> extends Set<T> {}
type ReadonlyMap<K, V> = Map<K, V>;
type ReadonlySet<T> = Set<T>;

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

interface ProxyHandler<T> {
  get(target: T, key): any;
  set(target: T, key, value): boolean;
  has(target: T, key): boolean;
  deleteProperty(target: T, key): boolean;
  ownKeys(target: T): string[];
}

declare const Proxy: new <T>(target: T, handler: ProxyHandler<T>) => T;

// A project may add to these types with `declare global`.
declare const window: Window;
declare const process: { env: NodeJS.ProcessEnv };

interface PromiseLike<T> {
  then<R>(done?: (value: T) => PromiseLike<R> | R, failed?: (reason) => void): Promise<R>;
}

declare class Promise<T> implements PromiseLike<T> {
  constructor(run: (resolve: (value: T) => void, reject: (reason) => void) => void);
  static all<A, B>(values: [PromiseLike<A> | A, PromiseLike<B> | B]): Promise<[A, B]>;
  static all<A, B, C>(
    values: [PromiseLike<A> | A, PromiseLike<B> | B, PromiseLike<C> | C],
  ): Promise<[A, B, C]>;
  static all<A>(values: Iterable<PromiseLike<A> | A>): Promise<A[]>;
  static race<A>(values: Iterable<PromiseLike<A> | A>): Promise<A>;
  static resolve<A>(value?: PromiseLike<A> | A): Promise<A>;
  catch(failed: (reason) => void): Promise<T>;
  finally(run: () => void): Promise<T>;
}

// Utility types. Those that only change which members are present, or how, keep them all.

interface Record<K, V> {
  [key: string]: V;
}

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;

// React

type FC<P> = (props: P) => any;
type FunctionComponent<P> = FC<P>;
type ComponentType<P> = FC<P>;
type PropsWithChildren<P> = P;
type Dispatch<A> = (action: A) => void;
type SetStateAction<S> = S | ((previous: S) => S);

interface RefObject<T> {
  current: T;
}

type MutableRefObject<T> = RefObject<T>;

interface Context<T> {
  Provider: FC<{ value: T }>;
}

declare class Component<P, S> {
  props: P;
  state: S;
  setState(next: SetStateAction<S>): void;
}

declare class PureComponent<P, S> extends Component<P, S> {}
declare function createContext<T>(initial?: T): Context<T>;
declare function forwardRef<R, P>(render: (props: P, ref: RefObject<R>) => any): FC<P>;
declare function memo<C>(component: C, areEqual?): C;
declare function useCallback<F>(callback: F, inputs): F;
declare function useContext<T>(context: Context<T>): T;
declare function useMemo<T>(compute: () => T, inputs): T;
declare function useReducer<S, A>(reduce: (state: S, action: A) => S, ...initial): [S, Dispatch<A>];
declare function useRef<T>(initial?: T): RefObject<T>;
declare function useState<S>(initial?: (() => S) | S): [S, Dispatch<SetStateAction<S>>];
