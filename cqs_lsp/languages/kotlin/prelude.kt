// What Kotlin's library adds to Java's prelude: the declarations that carry the project's types
// into a lambda or through to a member access. Names that are not listed are still known to be
// outside. Sequences pass for iterables, so that each operation is declared once.

typealias Any = Object
typealias Int = int
typealias Long = long
typealias Short = short
typealias Byte = byte
typealias Char = char
typealias Float = float
typealias Double = double
typealias Boolean = boolean
typealias MutableIterable<T> = Iterable<T>
typealias MutableIterator<T> = Iterator<T>
typealias MutableCollection<T> = Collection<T>
typealias MutableList<T> = List<T>
typealias MutableSet<T> = Set<T>
typealias MutableMap<K, V> = Map<K, V>
typealias Function0<R> = () -> R
typealias Function1<A, R> = (A) -> R
typealias Function2<A, B, R> = (A, B) -> R

// Scope functions and the like

fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.takeIf(predicate: (T) -> Boolean): T
fun <T> T.takeUnless(predicate: (T) -> Boolean): T
fun <T, R> T.use(block: (T) -> R): R
fun <T, R> T.runCatching(block: T.() -> R): Result<R>
fun <R> run(block: () -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun <R> Lock.withLock(action: () -> R): R
fun <R> `suspend`(block: () -> R): () -> R
fun repeat(times: Int, action: (Int) -> Unit)
fun require(value: Boolean, lazyMessage: () -> Any = {})
fun check(value: Boolean, lazyMessage: () -> Any = {})
fun <T> requireNotNull(value: T, lazyMessage: () -> Any = {}): T
fun <T> checkNotNull(value: T, lazyMessage: () -> Any = {}): T
fun <T> assertNotNull(actual: T, message: String = ""): T
fun <T> assertIs(value: Any, message: String = ""): T
fun <T> assertFailsWith(message: String = "", block: () -> Unit): T
fun <T> minOf(a: T, vararg others: T): T
fun <T> maxOf(a: T, vararg others: T): T
fun <T> enumValues(): Array<T>
fun <T> enumValueOf(name: String): T
fun error(message: Any) = null
fun TODO(reason: String = "") = null

interface Lock
class ReentrantLock : Lock
class KClass<T> {
    val java: Class<T>
}
val <T> T.javaClass: Class<T>
val <E> Enum<E>.name: String
val <E> Enum<E>.ordinal: Int

class Lazy<T> {
    val value: T
    fun getValue(owner: Any, property: Any): T
}
fun <T> lazy(mode: Any = 0, initializer: () -> T): Lazy<T>
interface ReadOnlyProperty<O, T> {
    fun getValue(owner: O, property: Any): T
}
interface ReadWriteProperty<O, T> : ReadOnlyProperty<O, T>
object Delegates {
    fun <T> notNull(): Lazy<T>
    fun <T> observable(initialValue: T, onChange: (Any, T, T) -> Unit): Lazy<T>
}

class Pair<A, B>(val first: A, val second: B) {
    fun component1(): A
    fun component2(): B
}
class Triple<A, B, C>(val first: A, val second: B, val third: C) {
    fun component1(): A
    fun component2(): B
    fun component3(): C
}
fun <A, B> A.to(that: B): Pair<A, B>

class Result<T> {
    fun getOrNull(): T
    fun getOrThrow(): T
    fun getOrDefault(defaultValue: T): T
    fun getOrElse(onFailure: (Throwable) -> T): T
    fun exceptionOrNull(): Throwable
    fun onSuccess(action: (T) -> Unit): Result<T>
    fun onFailure(action: (Throwable) -> Unit): Result<T>
    fun <R> map(transform: (T) -> R): Result<R>
    fun <R> mapCatching(transform: (T) -> R): Result<R>
    fun <R> fold(onSuccess: (T) -> R, onFailure: (Throwable) -> R): R
    companion object {
        fun <T> success(value: T): Result<T>
        fun <T> failure(exception: Throwable): Result<T>
    }
}

// Coroutines

interface CoroutineContext {
    interface Key<E>
    interface Element : CoroutineContext
    fun <E> get(key: Key<E>): E
    fun plus(context: CoroutineContext): CoroutineContext
    fun minusKey(key: Key<*>): CoroutineContext
}
object EmptyCoroutineContext : CoroutineContext
class AbstractCoroutineContextElement(key: Any) : CoroutineContext.Element
interface ContinuationInterceptor : CoroutineContext.Element {
    companion object Key : CoroutineContext.Key<ContinuationInterceptor>
}
interface Continuation<T> {
    val context: CoroutineContext
}
val coroutineContext: CoroutineContext
fun <T> Continuation<T>.resume(value: T)
fun <T> Continuation<T>.intercepted(): Continuation<T>
fun <T> suspendCoroutine(block: (Continuation<T>) -> Unit): T
fun <T> suspendCoroutineUninterceptedOrReturn(block: (Continuation<T>) -> Any): T

// Numbers and text

fun Int.plus(other: Any): Int
fun Int.minus(other: Any): Int
fun Int.times(other: Any): Int
fun Int.div(other: Any): Int
fun Int.rem(other: Any): Int
fun Long.plus(other: Any): Long
fun Long.minus(other: Any): Long
fun Long.times(other: Any): Long
fun Long.div(other: Any): Long
fun Float.plus(other: Any): Float
fun Float.minus(other: Any): Float
fun Float.times(other: Any): Float
fun Float.div(other: Any): Float
fun Double.plus(other: Any): Double
fun Double.minus(other: Any): Double
fun Double.times(other: Any): Double
fun Double.div(other: Any): Double
fun Any.toInt(radix: Int = 0): Int
fun Any.toLong(radix: Int = 0): Long
fun Any.toFloat(): Float
fun Any.toDouble(): Double
fun Any.toByte(): Byte
fun <T> T.coerceAtLeast(minimumValue: T): T
fun <T> T.coerceAtMost(maximumValue: T): T
fun <T> T.coerceIn(minimumValue: T, maximumValue: T): T
class IntRange : Iterable<Int>
fun Int.rangeTo(other: Int): IntRange
fun Int.rangeUntil(other: Int): IntRange
fun Int.until(to: Int): IntRange
fun Int.downTo(to: Int): IntRange
fun IntRange.step(step: Int): IntRange
val CharSequence.length: Int
fun CharSequence.get(index: Int): Char
fun String.plus(other: Any): String
fun String.split(vararg delimiters: Any): List<String>
fun String.lines(): List<String>
fun String.lowercase(vararg locale: Any): String
fun String.uppercase(vararg locale: Any): String
fun String.trimIndent(): String
fun String.trimMargin(marginPrefix: String = ""): String
fun String.removePrefix(prefix: String): String
fun String.removeSuffix(suffix: String): String
fun String.substringAfter(vararg delimiter: Any): String
fun String.substringBefore(vararg delimiter: Any): String
fun String.orEmpty(): String
fun buildString(capacity: Int = 0, builderAction: StringBuilder.() -> Unit): String

// Making collections

interface Sequence<T> : Iterable<T>
class SequenceScope<T>
class IndexedValue<T>(val index: Int, val value: T) {
    fun component1(): Int
    fun component2(): T
}
fun <T> Array(size: Int, init: (Int) -> T): Array<T>
fun <T> List(size: Int, init: (Int) -> T): List<T>
fun <T> MutableList(size: Int, init: (Int) -> T): List<T>
fun <T> arrayOf(vararg elements: T): Array<T>
fun <T> arrayOfNulls(size: Int): Array<T>
fun <T> emptyArray(): Array<T>
fun <T> listOf(vararg elements: T): List<T>
fun <T> listOfNotNull(vararg elements: T): List<T>
fun <T> mutableListOf(vararg elements: T): List<T>
fun <T> arrayListOf(vararg elements: T): ArrayList<T>
fun <T> emptyList(): List<T>
fun <T> setOf(vararg elements: T): Set<T>
fun <T> mutableSetOf(vararg elements: T): Set<T>
fun <T> hashSetOf(vararg elements: T): HashSet<T>
fun <T> linkedSetOf(vararg elements: T): HashSet<T>
fun <T> emptySet(): Set<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): HashMap<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): HashMap<K, V>
fun <K, V> emptyMap(): Map<K, V>
fun <T> buildList(capacity: Int = 0, builderAction: List<T>.() -> Unit): List<T>
fun <T> buildSet(capacity: Int = 0, builderAction: Set<T>.() -> Unit): Set<T>
fun <K, V> buildMap(capacity: Int = 0, builderAction: Map<K, V>.() -> Unit): Map<K, V>
fun <T> sequenceOf(vararg elements: T): Sequence<T>
fun <T> sequence(block: SequenceScope<T>.() -> Unit): Sequence<T>
fun <T> generateSequence(seed: T, nextFunction: (T) -> T): Sequence<T>
fun <T> compareBy(vararg selectors: (T) -> Any): Comparator<T>

// Operations on collections

val _Elements<*>.size: Int
val _Elements<*>.indices: IntRange
val _Elements<*>.lastIndex: Int
fun <T> Iterator<T>.iterator(): Iterator<T>
fun <T> Iterator<T>.forEach(operation: (T) -> Unit)
fun <T> Iterator<T>.asSequence(): Sequence<T>
fun <T> _Elements<T>.component1(): T
fun <T> _Elements<T>.component2(): T
fun <T> _Elements<T>.component3(): T
fun <T> List<T>.removeAt(index: Int): T
fun <T> _Elements<T>.getOrNull(index: Int): T
fun <T> _Elements<T>.getOrElse(index: Int, defaultValue: (Int) -> T): T
fun <C> C.ifEmpty(defaultValue: () -> C): C
fun <T> _Elements<T>.first(predicate: (T) -> Boolean = {}): T
fun <T> _Elements<T>.firstOrNull(predicate: (T) -> Boolean = {}): T
fun <T> _Elements<T>.last(predicate: (T) -> Boolean = {}): T
fun <T> _Elements<T>.lastOrNull(predicate: (T) -> Boolean = {}): T
fun <T> _Elements<T>.single(predicate: (T) -> Boolean = {}): T
fun <T> _Elements<T>.singleOrNull(predicate: (T) -> Boolean = {}): T
fun <T> _Elements<T>.find(predicate: (T) -> Boolean = {}): T
fun <T> _Elements<T>.findLast(predicate: (T) -> Boolean = {}): T
fun <T> _Elements<T>.maxBy(selector: (T) -> Any): T
fun <T> _Elements<T>.minBy(selector: (T) -> Any): T
fun <T> _Elements<T>.maxByOrNull(selector: (T) -> Any): T
fun <T> _Elements<T>.minByOrNull(selector: (T) -> Any): T
fun <T> _Elements<T>.random(): T
fun <T> _Elements<T>.removeFirstOrNull(): T
fun <T> _Elements<T>.removeLastOrNull(): T
fun <T> _Elements<T>.maxOrNull(): T
fun <T> _Elements<T>.minOrNull(): T
fun <T> _Elements<T>.elementAt(index: Int): T
fun <T> _Elements<T>.any(predicate: (T) -> Boolean = {}): Boolean
fun <T> _Elements<T>.all(predicate: (T) -> Boolean = {}): Boolean
fun <T> _Elements<T>.none(predicate: (T) -> Boolean = {}): Boolean
fun <T> _Elements<T>.removeAll(predicate: (T) -> Boolean): Boolean
fun <T> _Elements<T>.retainAll(predicate: (T) -> Boolean): Boolean
fun <T> _Elements<T>.count(predicate: (T) -> Boolean = {}): Int
fun <T> _Elements<T>.indexOfFirst(predicate: (T) -> Boolean = {}): Int
fun <T> _Elements<T>.indexOfLast(predicate: (T) -> Boolean = {}): Int
fun <T> _Elements<T>.forEach(action: (T) -> Any)
fun <T> _Elements<T>.sortBy(action: (T) -> Any)
fun <T> _Elements<T>.sortByDescending(action: (T) -> Any)
fun <T> _Elements<T>.forEachIndexed(action: (Int, T) -> Unit)
fun <T> _Elements<T>.filter(test: (T) -> Any): List<T>
fun <T> _Elements<T>.filterNot(test: (T) -> Any): List<T>
fun <T> _Elements<T>.takeWhile(test: (T) -> Any): List<T>
fun <T> _Elements<T>.dropWhile(test: (T) -> Any): List<T>
fun <T> _Elements<T>.onEach(test: (T) -> Any): List<T>
fun <T> _Elements<T>.distinctBy(test: (T) -> Any): List<T>
fun <T> _Elements<T>.sortedBy(test: (T) -> Any): List<T>
fun <T> _Elements<T>.sortedByDescending(test: (T) -> Any): List<T>
fun <T> _Elements<T>.filterIndexed(predicate: (Int, T) -> Boolean): List<T>
fun <T> _Elements<T>.sortedWith(comparator: Comparator<T>): List<T>
fun <T> _Elements<T>.toList(): List<T>
fun <T> _Elements<T>.toMutableList(): List<T>
fun <T> _Elements<T>.asList(): List<T>
fun <T> _Elements<T>.orEmpty(): List<T>
fun <T> _Elements<T>.filterNotNull(): List<T>
fun <T> _Elements<T>.distinct(): List<T>
fun <T> _Elements<T>.sorted(): List<T>
fun <T> _Elements<T>.reversed(): List<T>
fun <T> _Elements<T>.asReversed(): List<T>
fun <T> _Elements<T>.shuffled(): List<T>
fun <T> _Elements<T>.asIterable(): List<T>
fun <T> _Elements<T>.take(other: Any): List<T>
fun <T> _Elements<T>.takeLast(other: Any): List<T>
fun <T> _Elements<T>.drop(other: Any): List<T>
fun <T> _Elements<T>.dropLast(other: Any): List<T>
fun <T> _Elements<T>.plus(other: Any): List<T>
fun <T> _Elements<T>.minus(other: Any): List<T>
fun <T> _Elements<T>.toSet(): Set<T>
fun <T> _Elements<T>.toMutableSet(): Set<T>
fun <T> _Elements<T>.toHashSet(): Set<T>
fun <T> _Elements<T>.toTypedArray(newSize: Int = 0): Array<T>
fun <T> _Elements<T>.copyOf(newSize: Int = 0): Array<T>
fun <T> _Elements<T>.asSequence(): Sequence<T>
fun <T> _Elements<T>.withIndex(): List<IndexedValue<T>>
fun <T> _Elements<T>.chunked(size: Int): List<List<T>>
fun <T> _Elements<T>.windowed(size: Int): List<List<T>>
fun <T> _Elements<T>.partition(predicate: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> _Elements<T>.reduce(operation: (T, T) -> T): T
fun <T> _Elements<T>.joinToString(
    separator: Any = 0, prefix: Any = 0, postfix: Any = 0, transform: (T) -> Any = {}
): String
fun <T> _Elements<Iterable<T>>.flatten(): List<T>
fun <R> _Elements<*>.filterIsInstance(): List<R>
fun <T, R> _Elements<T>.map(transform: (T) -> R): List<R>
fun <T, R> _Elements<T>.mapNotNull(transform: (T) -> R): List<R>
fun <T, R> _Elements<T>.mapIndexed(transform: (Int, T) -> R): List<R>
fun <T, R> _Elements<T>.mapIndexedNotNull(transform: (Int, T) -> R): List<R>
fun <T, C> _Elements<T>.mapTo(destination: C, transform: (T) -> Any): C
fun <T, C> _Elements<T>.mapNotNullTo(destination: C, transform: (T) -> Any): C
fun <T, C> _Elements<T>.filterTo(destination: C, transform: (T) -> Any): C
fun <T, C> _Elements<T>.flatMapTo(destination: C, transform: (T) -> Any): C
fun <T, C> _Elements<T>.associateByTo(destination: C, transform: (T) -> Any): C
fun <T, R> _Elements<T>.flatMap(transform: (T) -> Iterable<R>): List<R>
fun <T, R> _Elements<T>.firstNotNullOfOrNull(transform: (T) -> R): R
fun <T, R> _Elements<T>.sumOf(transform: (T) -> R): R
fun <T, R> _Elements<T>.maxOf(transform: (T) -> R): R
fun <T, R> _Elements<T>.minOf(transform: (T) -> R): R
fun <T, R> _Elements<T>.maxOfOrNull(transform: (T) -> R): R
fun <T, R> _Elements<T>.minOfOrNull(transform: (T) -> R): R
fun <T, R> _Elements<T>.fold(initial: R, operation: (R, T) -> R): R
fun <T, R> _Elements<T>.zip(other: Iterable<R>): List<Pair<T, R>>
fun <T, R, V> _Elements<T>.zip(other: Iterable<R>, transform: (T, R) -> V): List<V>
fun <T, K> _Elements<T>.groupBy(keySelector: (T) -> K): Map<K, List<T>>
fun <T, K> _Elements<T>.associateBy(keySelector: (T) -> K): Map<K, T>
fun <T, K, V> _Elements<T>.associateBy(keySelector: (T) -> K, valueTransform: (T) -> V): Map<K, V>
fun <T, V> _Elements<T>.associateWith(valueSelector: (T) -> V): Map<T, V>
fun <T, K, V> _Elements<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
fun <K, V> _Elements<Pair<K, V>>.toMap(): Map<K, V>

// Operations on maps

val Map<*, *>.size: Int
val <K, V> Map<K, V>.keys: Set<K>
val <K, V> Map<K, V>.values: Collection<V>
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>>
fun <K, V> Map.Entry<K, V>.component1(): K
fun <K, V> Map.Entry<K, V>.component2(): V
fun <K, V> Map<K, V>.iterator(): Iterator<Map.Entry<K, V>>
fun <K, V> Map<K, V>.asSequence(): Sequence<Map.Entry<K, V>>
fun <K, V> Map<K, V>.getValue(key: K): V
fun <K, V> Map<K, V>.getOrPut(key: K, defaultValue: () -> V): V
fun <K, V> Map<K, V>.getOrElse(key: K, defaultValue: () -> V): V
fun <K, V> Map<K, V>.toMap(): Map<K, V>
fun <K, V> Map<K, V>.toMutableMap(): Map<K, V>
fun <K, V> Map<K, V>.orEmpty(): Map<K, V>
fun <K, V> Map<K, V>.plus(other: Any): Map<K, V>
fun <K, V> Map<K, V>.minus(other: Any): Map<K, V>
fun <K, V> Map<K, V>.toList(): List<Pair<K, V>>
fun <K, V> Map<K, V>.forEach(action: (Map.Entry<K, V>) -> Unit)
fun <K, V> Map<K, V>.forEach(action: (K, V) -> Unit)
fun <K, V> Map<K, V>.any(predicate: (Map.Entry<K, V>) -> Boolean): Boolean
fun <K, V> Map<K, V>.all(predicate: (Map.Entry<K, V>) -> Boolean): Boolean
fun <K, V> Map<K, V>.none(predicate: (Map.Entry<K, V>) -> Boolean): Boolean
fun <K, V> Map<K, V>.filter(predicate: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterNot(predicate: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterKeys(predicate: (K) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterValues(predicate: (V) -> Boolean): Map<K, V>
fun <K, V, R> Map<K, V>.map(transform: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.mapNotNull(transform: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.flatMap(transform: (Map.Entry<K, V>) -> Iterable<R>): List<R>
fun <K, V, R> Map<K, V>.mapKeys(transform: (Map.Entry<K, V>) -> R): Map<R, V>
fun <K, V, R> Map<K, V>.mapValues(transform: (Map.Entry<K, V>) -> R): Map<K, R>
