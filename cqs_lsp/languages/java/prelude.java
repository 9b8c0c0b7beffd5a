// The standard types that carry the project's types through to a member access, or whose results
// decide between overloads. Members that are not listed are still known to be outside.
// Parameters are left out (`Object... any`) unless they give a lambda or the result its type.

class Object {
    String toString(); int hashCode(); boolean equals(Object other); Class<?> getClass();
    Object clone(); void finalize(); void wait(Object... any); void notify(); void notifyAll();
}
interface _Elements<T> {} // arrays and iterables, which Kotlin gives the same extensions
class Array<T> implements Cloneable, _Elements<T> {
    T $element; int length;
    Array<T> clone(); Iterator<T> iterator(); T get(int index);
}
class Class<T> {
    T cast(Object value); T newInstance(); T[] getEnumConstants(); boolean isInstance(Object value);
    String getName(); String getSimpleName(); Constructor<T> getConstructor(Object... any);
    Constructor<T> getDeclaredConstructor(Object... any); InputStream getResourceAsStream(String name);
    <A> A getAnnotation(Class<A> type); <A> A[] getAnnotationsByType(Class<A> type);
    Method getMethod(Object... any); Method[] getMethods(); Method[] getDeclaredMethods();
    Field getDeclaredField(String name); Field[] getFields(); Field[] getDeclaredFields();
}
class AccessibleObject { <A> A getAnnotation(Class<A> type); String getName(); }
class Constructor<T> extends AccessibleObject { T newInstance(Object... any); }
class Method extends AccessibleObject { Class<?> getReturnType(); Class<?> getDeclaringClass(); }
class Field extends AccessibleObject { Class<?> getType(); Class<?> getDeclaringClass(); }
interface Cloneable {}
interface Comparable<T> { int compareTo(T other); }
interface AutoCloseable { void close(); }
interface Closeable extends AutoCloseable {}
class Enum<E> implements Comparable<E> {
    String name(); int ordinal();
    static E[] values(); static E valueOf(String name); static List<E> entries;
}

interface CharSequence { int length(); char charAt(int index); boolean isEmpty(); }
interface Appendable { Appendable append(Object... any); }
class String implements CharSequence, Comparable<String> {
    String substring(Object... any); String trim(); String strip(); String intern();
    String toLowerCase(Object... any); String toUpperCase(Object... any); String repeat(int count);
    String replace(Object... any); String replaceAll(Object... any); String concat(String other);
    String replaceFirst(Object... any); String formatted(Object... any);
    String[] split(Object... any); char[] toCharArray(); byte[] getBytes(Object... any);
    int indexOf(Object... any); int lastIndexOf(Object... any); int codePointAt(int index);
    boolean contains(Object any); boolean matches(String pattern); boolean isBlank();
    boolean startsWith(Object... any); boolean endsWith(String end);
    boolean equalsIgnoreCase(String other);
    static String valueOf(Object... any); static String format(Object... any);
    static String join(Object... any);
}
class StringBuilder implements CharSequence, Appendable {
    StringBuilder append(Object... any); String substring(Object... any);
}
class StringBuffer implements CharSequence, Appendable { StringBuffer append(Object... any); }
class Number { int intValue(); long longValue(); float floatValue(); double doubleValue(); }
class Byte extends Number implements Comparable<Byte> { static byte MAX_VALUE, MIN_VALUE; }
class Short extends Number implements Comparable<Short> { static short MAX_VALUE, MIN_VALUE; }
class Integer extends Number implements Comparable<Integer> {
    static int MAX_VALUE, MIN_VALUE;
    static int parseInt(Object... any); static Integer valueOf(Object... any);
    static String toString(Object... any); static String toHexString(int value);
}
class Long extends Number implements Comparable<Long> {
    static long MAX_VALUE, MIN_VALUE;
    static long parseLong(Object... any); static Long valueOf(Object... any);
    static String toString(Object... any);
}
class Float extends Number implements Comparable<Float> { static float parseFloat(String text); }
class Double extends Number implements Comparable<Double> {
    static double MAX_VALUE, MIN_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
    static double parseDouble(String text); static Double valueOf(Object any);
}
class Boolean implements Comparable<Boolean> { static Boolean TRUE, FALSE; boolean booleanValue(); }
class Character implements Comparable<Character> {
    static <T> T toLowerCase(T letter); static <T> T toUpperCase(T letter); char charValue();
}
class Math { static <T> T min(T a, T b); static <T> T max(T a, T b); static <T> T abs(T a); }
class System { static long currentTimeMillis(); static long nanoTime(); static String getProperty(Object... any); }
class Throwable { String getMessage(); Throwable getCause(); }
class Error extends Throwable {}
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {}
class IOException extends Exception {}
class Objects {
    static <T> T requireNonNull(T value, Object... any);
    static <T> T requireNonNullElse(T value, T other);
}

// Functions

interface Runnable { void run(); }
interface Callable<V> { V call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T t); }
interface BiConsumer<T, U> { void accept(T t, U u); }
interface Predicate<T> { boolean test(T t); }
interface BiPredicate<T, U> { boolean test(T t, U u); }
interface Function<T, R> {
    R apply(T t);
    default <V> Function<T, V> andThen(Function<R, V> after) {}
    static <U> Function<U, U> identity();
}
interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface IntFunction<R> { R apply(int value); }
interface ToIntFunction<T> { int applyAsInt(T t); }
interface ToLongFunction<T> { long applyAsLong(T t); }
interface ToDoubleFunction<T> { double applyAsDouble(T t); }
interface Comparator<T> {
    int compare(T a, T b);
    default Comparator<T> reversed() {}
    default Comparator<T> thenComparing(Function<T, ?> key) {}
    static <U> Comparator<U> comparing(Function<U, ?> key, Object... any);
    static <U> Comparator<U> comparingInt(Function<U, ?> key);
    static <U> Comparator<U> comparingLong(Function<U, ?> key);
    static <U> Comparator<U> comparingDouble(Function<U, ?> key);
}

// Collections

interface Iterator<T> { T next(); default boolean hasNext() {} }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Enumeration<T> { T nextElement(); }
interface Iterable<T> extends _Elements<T> { Iterator<T> iterator(); default void forEach(Consumer<T> action) {} }
interface Collection<T> extends Iterable<T> {
    int size(); boolean isEmpty(); boolean contains(Object value); boolean add(T value);
    boolean removeIf(Predicate<T> test); Stream<T> stream(); Stream<T> parallelStream();
    Object[] toArray(); <U> U[] toArray(U[] into);
}
interface SequencedCollection<T> extends Collection<T> {
    T getFirst(); T getLast(); T removeFirst(); T removeLast();
}
interface List<T> extends SequencedCollection<T> {
    T get(int index); T set(int index, T value); T remove(int index); int indexOf(Object value);
    List<T> subList(int from, int to); List<T> reversed(); ListIterator<T> listIterator(int... at);
    void sort(Comparator<T> order); void replaceAll(UnaryOperator<T> change);
    static <U> List<U> of(U... values); static <U> List<U> of(U[] values);
    static <U> List<U> copyOf(Collection<U> values);
}
interface Set<T> extends Collection<T> {
    static <U> Set<U> of(U... values); static <U> Set<U> of(U[] values);
    static <U> Set<U> copyOf(Collection<U> values);
}
interface SortedSet<T> extends Set<T>, SequencedCollection<T> { T first(); T last(); }
interface NavigableSet<T> extends SortedSet<T> { T floor(T value); T ceiling(T value); T pollFirst(); }
interface Queue<T> extends Collection<T> { T poll(Object... any); T peek(); T remove(); T element(); }
interface BlockingQueue<T> extends Queue<T> { T take(); }
interface Deque<T> extends Queue<T>, SequencedCollection<T> {
    T pop(); T peekFirst(); T peekLast(); T pollFirst(); T pollLast();
    Iterator<T> descendingIterator();
}
class AbstractCollection<T> implements Collection<T> {}
class AbstractList<T> extends AbstractCollection<T> implements List<T> {}
class AbstractSet<T> extends AbstractCollection<T> implements Set<T> {}
class ArrayList<T> extends AbstractList<T> { ArrayList(Collection<T> values) {} }
class CopyOnWriteArrayList<T> implements List<T> {}
class Vector<T> extends AbstractList<T> { T elementAt(int index); }
class Stack<T> extends Vector<T> { T pop(); T peek(); }
class LinkedList<T> implements List<T>, Deque<T> { LinkedList(Collection<T> values) {} }
class ArrayDeque<T> implements Deque<T> { ArrayDeque(Collection<T> values) {} }
class PriorityQueue<T> implements Queue<T> { PriorityQueue(Comparator<T> order) {} }
class ConcurrentLinkedQueue<T> implements Queue<T> {}
class ConcurrentLinkedDeque<T> implements Deque<T> {}
class LinkedBlockingDeque<T> implements BlockingQueue<T>, Deque<T> {}
class ArrayBlockingQueue<T> implements BlockingQueue<T> {}
class PriorityBlockingQueue<T> implements BlockingQueue<T> {}
class LinkedBlockingQueue<T> implements BlockingQueue<T> {}
class HashSet<T> extends AbstractSet<T> { HashSet(Collection<T> values) {} }
class LinkedHashSet<T> extends HashSet<T> { LinkedHashSet(Collection<T> values) {} }
class TreeSet<T> implements NavigableSet<T> { TreeSet(Comparator<T> order) {} }
class CopyOnWriteArraySet<T> extends AbstractSet<T> {}
class ConcurrentSkipListSet<T> extends AbstractSet<T> implements NavigableSet<T> {}
class EnumSet<T> extends AbstractSet<T> {
    static <U> EnumSet<U> of(U... values); static <U> EnumSet<U> allOf(Class<U> type);
    static <U> EnumSet<U> noneOf(Class<U> type);
}
interface Map<K, V> {
    interface Entry<K, V> { K getKey(); V getValue(); }
    int size(); boolean isEmpty(); boolean containsKey(Object key);
    V get(Object key); V getOrDefault(Object key, V other); V remove(Object key);
    V put(K key, V value); V putIfAbsent(K key, V value);
    V computeIfAbsent(K key, Function<K, V> make); V compute(K key, BiFunction<K, V, V> change);
    V computeIfPresent(K key, BiFunction<K, V, V> change);
    V merge(K key, V value, BinaryOperator<V> join); void forEach(BiConsumer<K, V> action);
    Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
    static <A, B> Map<A, B> of(A key, B value, Object... more);
    static <A, B> Entry<A, B> entry(A key, B value);
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> {
    Entry<K, V> firstEntry(); Entry<K, V> lastEntry();
    Entry<K, V> floorEntry(K key); Entry<K, V> ceilingEntry(K key);
}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> implements Map<K, V> {}
class HashMap<K, V> extends AbstractMap<K, V> { HashMap(Map<K, V> values) {} }
class LinkedHashMap<K, V> extends HashMap<K, V> { LinkedHashMap(Map<K, V> values) {} }
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V> {}
class EnumMap<K, V> extends AbstractMap<K, V> {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> {}
class Hashtable<K, V> implements Map<K, V> {}
class ConcurrentSkipListMap<K, V> implements NavigableMap<K, V>, ConcurrentMap<K, V> {}
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V> {
    static <T> Set<T> newKeySet(int... size);
}
class Arrays {
    static <T> List<T> asList(T... values); static <T> List<T> asList(T[] values);
    static <T> Stream<T> stream(T[] values, int... range);
    static <T> T copyOf(T values, int length); static <T> T copyOfRange(T values, int from, int to);
    static <T> void sort(T[] values, Comparator<T> order); static String toString(Object values);
}
class Collections {
    static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap();
    static <T> List<T> singletonList(T value); static <T> Set<T> singleton(T value);
    static <T> List<T> unmodifiableList(List<T> values);
    static <T> Set<T> unmodifiableSet(Set<T> values);
    static <T> Collection<T> unmodifiableCollection(Collection<T> values);
    static <K, V> Map<K, V> unmodifiableMap(Map<K, V> values);
    static <T> void sort(List<T> values, Comparator<T> order);
    static <T> T min(Collection<T> values, Comparator<T>... order);
    static <T> T max(Collection<T> values, Comparator<T>... order);
}

// Streams and holders of one value

class Optional<T> {
    T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(Object... any);
    boolean isPresent(); void ifPresent(Consumer<T> action);
    void ifPresentOrElse(Consumer<T> action, Runnable otherwise);
    Optional<T> filter(Predicate<T> test); Optional<T> or(Object other); Stream<T> stream();
    <R> Optional<R> map(Function<T, R> change); <R> Optional<R> flatMap(Function<T, Optional<R>> change);
    static <U> Optional<U> of(U value); static <U> Optional<U> ofNullable(U value);
}
interface Stream<T> {
    Stream<T> filter(Predicate<T> test); Stream<T> peek(Consumer<T> action);
    Stream<T> takeWhile(Predicate<T> test); Stream<T> dropWhile(Predicate<T> test);
    Stream<T> sorted(Comparator<T>... order); Stream<T> distinct(); Stream<T> parallel();
    Stream<T> limit(long count); Stream<T> skip(long count);
    <R> Stream<R> map(Function<T, R> change); <R> Stream<R> flatMap(Function<T, Stream<R>> change);
    IntStream mapToInt(Function<T, ?> change); IntStream mapToLong(Function<T, ?> change);
    IntStream mapToDouble(Function<T, ?> change);
    void forEach(Consumer<T> action); void forEachOrdered(Consumer<T> action);
    boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test);
    boolean noneMatch(Predicate<T> test); long count();
    Optional<T> findFirst(); Optional<T> findAny();
    Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
    Optional<T> reduce(BinaryOperator<T> join); T reduce(T first, BinaryOperator<T> join);
    <R> R collect(Collector<T, ?, R> collector); List<T> collect(_ToList all); Set<T> collect(_ToSet all);
    List<T> toList(); Iterator<T> iterator();
    static <U> Stream<U> of(U... values); static <U> Stream<U> of(U[] values);
    static <U> Stream<U> concat(Stream<U> a, Stream<U> b);
}
interface IntStream {
    <R> Stream<R> mapToObj(IntFunction<R> change); static IntStream range(int from, int to);
}
interface Collector<T, A, R> {}
interface _ToList {} // these take their element type from the stream
interface _ToSet {}
class Collectors {
    static _ToList toList(); static _ToList toUnmodifiableList();
    static _ToSet toSet(); static _ToSet toUnmodifiableSet();
    static <T> Collector<T, ?, String> joining(Object... any);
    static <T, C> Collector<T, ?, C> toCollection(Supplier<C> make);
    static <T, K, V> Collector<T, ?, Map<K, V>> toMap(Function<T, K> key, Function<T, V> value, Object... any);
    static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> key);
    static <T, K, V> Collector<T, ?, Map<K, V>> groupingBy(Function<T, K> key, Collector<T, ?, V> each);
}
class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> { WeakReference(T value) {} }
class SoftReference<T> extends Reference<T> { SoftReference(T value) {} }
class ThreadLocal<T> { T get(); static <U> ThreadLocal<U> withInitial(Supplier<U> make); }
class InheritableThreadLocal<T> extends ThreadLocal<T> {}
class AtomicReferenceArray<T> { T get(int index); T getAndSet(int index, T value); }
class AtomicReferenceFieldUpdater<O, T> { T get(O owner); T getAndSet(O owner, T value); }
class AtomicReference<T> {
    AtomicReference(T value) {}
    T get(); T getAndSet(T value); T updateAndGet(UnaryOperator<T> change);
}
class AtomicInteger extends Number { int get(); int incrementAndGet(); int getAndIncrement(); }
class AtomicLong extends Number { long get(); long incrementAndGet(); long getAndIncrement(); }
class AtomicBoolean { boolean get(); }
class ServiceLoader<T> implements Iterable<T> { static <U> ServiceLoader<U> load(Class<U> type, Object... any); }
interface Future<T> { T get(Object... any); }
interface ExecutorService { <T> Future<T> submit(Callable<T> task); }
interface CompletionStage<T> {
    <R> CompletableFuture<R> thenApply(Function<T, R> change);
    <R> CompletableFuture<R> thenCompose(Function<T, CompletionStage<R>> change);
    <R> CompletableFuture<R> handle(BiFunction<T, Throwable, R> change);
    CompletableFuture<?> thenAccept(Consumer<T> action);
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
    CompletableFuture<T> exceptionally(Function<Throwable, T> recover);
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    T join();
    static <U> CompletableFuture<U> completedFuture(U value);
    static <U> CompletableFuture<U> supplyAsync(Supplier<U> make, Object... any);
}

// Input and output, whose types often decide between overloads

class File {
    String getName(); String getPath(); String getAbsolutePath(); long length(); Path toPath();
    File getParentFile(); File getAbsoluteFile(); File[] listFiles(Object... any); URI toURI();
}
interface Path extends Iterable<Path> {
    Path resolve(Object other); Path relativize(Path other); Path getParent(); Path getFileName();
    Path normalize(); Path toAbsolutePath(); File toFile(); URI toUri();
    static Path of(Object... any);
}
class Paths { static Path get(Object... any); }
class Files {
    static String readString(Object... any); static byte[] readAllBytes(Path path);
    static InputStream newInputStream(Object... any); static OutputStream newOutputStream(Object... any);
    static BufferedReader newBufferedReader(Object... any); static Path createTempFile(Object... any);
}
class URI { URL toURL(); static URI create(String text); }
class URL { URI toURI(); InputStream openStream(); }
class Charset { String name(); static Charset forName(String name); }
class StandardCharsets { static Charset UTF_8, UTF_16, US_ASCII, ISO_8859_1; }
class Buffer { int remaining(); int capacity(); boolean hasRemaining(); }
class ByteBuffer extends Buffer {
    byte[] array(); static ByteBuffer wrap(Object... any); static ByteBuffer allocate(int size);
}
class InputStream implements Closeable { int read(Object... any); byte[] readAllBytes(); }
class ByteArrayInputStream extends InputStream {}
class FileInputStream extends InputStream {}
class BufferedInputStream extends InputStream {}
class OutputStream implements Closeable {}
class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); }
class FileOutputStream extends OutputStream {}
class BufferedOutputStream extends OutputStream {}
class PrintStream extends OutputStream implements Appendable {}
class Reader implements Closeable { int read(Object... any); }
class StringReader extends Reader {}
class InputStreamReader extends Reader {}
class FileReader extends InputStreamReader {}
class BufferedReader extends Reader { String readLine(); }
class Writer implements Closeable, Appendable {}
class StringWriter extends Writer {}
class OutputStreamWriter extends Writer {}
class FileWriter extends OutputStreamWriter {}
class BufferedWriter extends Writer {}
class PrintWriter extends Writer {}
class Pattern { Matcher matcher(Object text); static Pattern compile(Object... any); }
class Matcher { String group(Object... any); int start(Object... any); int end(Object... any); }
class MessageFormat { static String format(Object... any); }
