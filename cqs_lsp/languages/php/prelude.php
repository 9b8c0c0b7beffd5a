<?php
// The standard types and functions that carry the project's types through to a member access.
// Parameters are left out unless they give a closure or the result its type.

/**
 * @template K
 * @template V
 */
interface Traversable {
    /** @return Traversable<K, V> */ function getIterator();
    /** @return V */ function current();
    /** @return K */ function key();
}
/** @template K @template V @extends Traversable<K, V> */
interface Iterator extends Traversable { function next(); function rewind(); function valid(); }
/** @template K @template V @extends Traversable<K, V> */
interface IteratorAggregate extends Traversable {}
/** @template K @template V */
interface ArrayAccess {
    /** @return V */ function offsetGet();
    function offsetSet(); function offsetExists(); function offsetUnset();
}
interface Countable { function count(): int; }
interface Stringable { function __toString(): string; }
interface JsonSerializable { function jsonSerialize(); }
interface BackedEnum {
    public string $name; public string $value;
    /** @return list<static> */ static function cases();
    static function from(): static; static function tryFrom(): static;
}

/** @template K @template V @implements Iterator<K, V> @implements ArrayAccess<K, V> */
class array implements Iterator, ArrayAccess {}
/** @template V @extends array<int, V> */
class list extends array {}
/** @template K @template V @implements Iterator<K, V> */
class Generator implements Iterator {}
/** @template K @template V @implements Iterator<K, V> @implements ArrayAccess<K, V> */
class ArrayIterator implements Iterator, ArrayAccess, Countable {
    /** @param array<K, V> $array */ function __construct($array) {}
    /** @return array<K, V> */ function getArrayCopy() {}
}
/** @template K @template V @extends ArrayIterator<K, V> */
class ArrayObject extends ArrayIterator {}
/** @template K @template V @implements ArrayAccess<K, V> @implements Iterator<K, V> */
class WeakMap implements ArrayAccess, Iterator, Countable {}
/** @template K @template V @implements ArrayAccess<K, V> @implements Iterator<int, K> */
class SplObjectStorage implements ArrayAccess, Iterator, Countable {}
/** @template V @implements Iterator<int, V> @implements ArrayAccess<int, V> */
class SplDoublyLinkedList implements Iterator, ArrayAccess, Countable {
    /** @return V */ function pop() {}
    /** @return V */ function shift() {}
    /** @return V */ function top() {}
    /** @return V */ function bottom() {}
}
/** @template V @extends SplDoublyLinkedList<V> */
class SplStack extends SplDoublyLinkedList {}
/** @template V @extends SplDoublyLinkedList<V> */
class SplQueue extends SplDoublyLinkedList { /** @return V */ function dequeue() {} }
/** @template T */
class WeakReference {
    /**
     * @template U
     * @param U $object
     * @return WeakReference<U>
     */
    static function create($object) {}
    /** @return T */ function get() {}
}

/** @template V @param iterable<V> $a @return V */
function current($a) {}
/** @template V @param iterable<V> $a @return V */
function reset($a) {}
/** @template V @param iterable<V> $a @return V */
function end($a) {}
/** @template V @param iterable<V> $a @return V */
function next($a) {}
/** @template V @param iterable<V> $a @return V */
function prev($a) {}
/** @template V @param iterable<V> $a @return V */
function array_pop($a) {}
/** @template V @param iterable<V> $a @return V */
function array_shift($a) {}
/** @template V @param iterable<V> $a @return V */
function array_first($a) {}
/** @template V @param iterable<V> $a @return V */
function array_last($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_values($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_reverse($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_slice($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_splice($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_unique($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_merge($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_replace($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_diff($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_diff_key($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_intersect($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function array_intersect_key($a) {}
/** @template V @param iterable<V> $a @return list<V> */
function iterator_to_array($a) {}
/** @template V @param iterable<V> $a @param callable(V): bool $f @return list<V> */
function array_filter($a, $f) {}
/** @template V @param iterable<V> $a @param callable(V): bool $f @return V */
function array_find($a, $f) {}
/** @template V @param iterable<V> $a @param callable(V): bool $f @return bool */
function array_any($a, $f) {}
/** @template V @param iterable<V> $a @param callable(V): bool $f @return bool */
function array_all($a, $f) {}
/** @template V @param iterable<V> $a @param callable(V): bool $f @return bool */
function array_walk($a, $f) {}
/** @template V @param iterable<V> $a @param callable(V, V): int $f @return bool */
function usort($a, $f) {}
/** @template V @param iterable<V> $a @param callable(V, V): int $f @return bool */
function uasort($a, $f) {}
/** @template V @template R @param callable(V): R $f @param iterable<V> $a @return list<R> */
function array_map($f, $a) {}
/** @template R @param callable(): R $f @return R */
function call_user_func($f) {}
/** @template R @param callable(): R $f @return R */
function call_user_func_array($f) {}
/** @template T @param T $object @return class-string<T> */
function get_class($object) {}
function unserialize() {}
function array_reduce() {}
function array_column(): array {}
function func_get_arg() {}
