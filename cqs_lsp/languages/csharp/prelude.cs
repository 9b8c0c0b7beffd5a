// The standard types that carry the project's types through to a member access, or that decide
// between overloads. Members that are not listed are still known to be outside.
// Of types that share a name, the first is the one that syntax stands for.

class Object {
    string ToString(); bool Equals(object other); int GetHashCode(); Type GetType();
    static bool Equals(object a, object b); static bool ReferenceEquals(object a, object b);
    object MemberwiseClone();
    // Built-in arithmetic keeps the type of its left operand.
    dynamic operator +(object a, object b) => this;
    dynamic operator -(object a, object b) => this;
    dynamic operator *(object a, object b) => this;
    dynamic operator /(object a, object b) => this;
    dynamic operator %(object a, object b) => this;
    dynamic operator &(object a, object b) => this;
    dynamic operator |(object a, object b) => this;
    dynamic operator ^(object a, object b) => this;
    dynamic operator <<(object a, object b) => this;
    dynamic operator >>(object a, object b) => this;
}
struct Boolean { } struct Char { } struct Decimal { } struct Double { } struct Single { }
struct Byte { } struct Int16 { } struct Int32 { } struct Int64 { }
struct SByte { } struct UInt16 { } struct UInt32 { } struct UInt64 { }
// Static members tell `Version.Parse` the type from a property called Version.
struct DateTime { static DateTime Now, UtcNow, Today, MinValue, MaxValue; }
struct DateTimeOffset { static DateTimeOffset Now, UtcNow, MinValue, MaxValue; }
struct TimeSpan { static TimeSpan Zero; static TimeSpan FromSeconds(object count); }
struct Guid { static Guid Empty; static Guid NewGuid(); static Guid Parse(object text); }
class Version { static Version Parse(object text); static bool TryParse(object text, out Version v); }
class Encoding { static Encoding UTF8, ASCII, Unicode, Default; }
class Enum { static T Parse<T>(string name); static T[] GetValues<T>(); }
class Type { string Name; string FullName; Type BaseType; Type[] GetGenericArguments(); }
class Exception { string Message; Exception InnerException; }
class ArgumentException : Exception { } class ArgumentNullException : ArgumentException { }
class InvalidOperationException : Exception { } class NotSupportedException : Exception { }
class IOException : Exception { } class AggregateException : Exception { }
class String : IEnumerable<char> {
    int Length; static string Empty; char this[int index] { get; }
    string Substring(params int[] range); string Trim(params char[] ends);
    string Replace(object old, object with); string[] Split(params object[] separators);
    string ToLower(params object[] culture); string ToUpper(params object[] culture);
    bool Contains(params object[] part); int IndexOf(params object[] part);
    bool StartsWith(params object[] part); bool EndsWith(params object[] part);
    char[] ToCharArray();
    static string Format(params object[] parts); static string Join(params object[] parts);
}
class Convert {
    static bool ToBoolean(params object[] value); static char ToChar(params object[] value);
    static byte ToByte(params object[] value); static short ToInt16(params object[] value);
    static int ToInt32(params object[] value); static long ToInt64(params object[] value);
    static uint ToUInt32(params object[] value); static ulong ToUInt64(params object[] value);
    static float ToSingle(params object[] value); static double ToDouble(params object[] value);
    static decimal ToDecimal(params object[] value); static string ToString(params object[] value);
    static DateTime ToDateTime(params object[] value);
    static string ToBase64String(params object[] bytes); static byte[] FromBase64String(string text);
}
class Activator { static T CreateInstance<T>(); }

struct Nullable<T> {
    T Value; bool HasValue; T GetValueOrDefault(params T[] otherwise);
    static implicit operator Nullable<T>(T value);
}
class Lazy<T> { T Value; }
class ThreadLocal<T> { T Value; }
class AsyncLocal<T> { T Value; }
class WeakReference<T> { bool TryGetTarget(out T target); }
struct KeyValuePair<K, V> { K Key; V Value; void Deconstruct(out K key, out V value); }
struct ValueTuple<A, B, C, D, E, F, G> {
    A Item1; B Item2; C Item3; D Item4; E Item5; F Item6; G Item7;
    void Deconstruct(
        out A a, out B b, out C c = default, out D d = default, out E e = default,
        out F f = default, out G g = default);
}
class Tuple<A, B> : ValueTuple<A, B, A, A, A, A, A> { }
class Tuple<A, B, C> : ValueTuple<A, B, C, A, A, A, A> { }

delegate void Action();
delegate void Action<A>(A a);
delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c);
delegate void Action<A, B, C, D>(A a, B b, C c, D d);
delegate R Func<R>();
delegate R Func<A, R>(A a);
delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c);
delegate R Func<A, B, C, D, R>(A a, B b, C c, D d);
delegate bool Predicate<T>(T item);
delegate int Comparison<T>(T a, T b);
delegate void EventHandler<T>(object sender, T arguments);
class Expression<F> : F { F Compile(); }

struct TaskAwaiter<T> { T GetResult(); }
class Task<T> {
    T Result; TaskAwaiter<T> GetAwaiter(); Task<T> AsTask();
    Task<T> ConfigureAwait(object options); Task<T> WaitAsync(params object[] limits);
    Task<R> ContinueWith<R>(Func<Task<T>, R> next, params object[] options);
}
struct ValueTask<T> : Task<T> { }
class Task {
    static Task<T> FromResult<T>(T result);
    static Task<T> Run<T>(Func<Task<T>> work, params object[] options);
    static Task<T> Run<T>(Func<T> work, params object[] options);
    static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks);
    static Task<T[]> WhenAll<T>(params Task<T>[] tasks);
}
class Parallel {
    static void ForEach<T>(IEnumerable<T> s, Action<T> work);
    static void ForEach<T>(IEnumerable<T> s, object options, Action<T> work);
    static void ForEachAsync<T>(IEnumerable<T> s, Action<T, CancellationToken> work);
    static void ForEachAsync<T>(IEnumerable<T> s, object options, Action<T, CancellationToken> work);
}
class Interlocked {
    static T Exchange<T>(ref T place, T value); static T CompareExchange<T>(ref T place, T value, T old);
}
class Volatile { static T Read<T>(ref T place); }
class Channel<T> { ChannelReader<T> Reader; }
class Channel {
    static Channel<T> CreateBounded<T>(object options);
    static Channel<T> CreateUnbounded<T>(object options = null);
}
class ChannelReader<T> {
    IAsyncEnumerable<T> ReadAllAsync(object token = null); Task<T> ReadAsync(object token = null);
    bool TryRead(out T item);
}
class TaskCompletionSource<T> { Task<T> Task; }

interface IEnumerator<T> { T Current; }
interface IEnumerable<T> : IEnumerable { IEnumerator<T> GetEnumerator(); }
interface IEnumerable { }
interface IAsyncEnumerable<T> {
    IEnumerator<T> GetAsyncEnumerator();
    IAsyncEnumerable<T> ConfigureAwait(bool keep); IAsyncEnumerable<T> WithCancellation(object token);
}
interface IQueryable<T> : IEnumerable<T> { }
interface IOrderedEnumerable<T> : IEnumerable<T> { }
interface IGrouping<K, T> : IEnumerable<T> { K Key; }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count; }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
interface ICollection<T> : IEnumerable<T> {
    int Count; void Add(T item); bool Remove(T item); bool Contains(T item); void Clear();
    void CopyTo(T[] array, int index);
}
interface IList<T> : ICollection<T> {
    T this[int index] { get; } int IndexOf(T item); void Insert(int index, T item);
    void RemoveAt(int index);
}
interface ISet<T> : ICollection<T> { }
interface IReadOnlySet<T> : IReadOnlyCollection<T> { }
class Array<T> : IList<T>, IReadOnlyList<T> { int Length; T this[params int[] index] { get; } }
class Array {
    static T[] Empty<T>(); static void Sort<T>(T[] items, Comparison<T> order);
    static T Find<T>(T[] items, Predicate<T> test); static bool Exists<T>(T[] items, Predicate<T> test);
    static int FindIndex<T>(T[] items, Predicate<T> test);
    static R[] ConvertAll<T, R>(T[] items, Func<T, R> map);
}
class List<T> : IList<T>, IReadOnlyList<T> {
    void AddRange(IEnumerable<T> items); void ForEach(Action<T> action); T[] ToArray();
    T Find(Predicate<T> test); List<T> FindAll(Predicate<T> test); int FindIndex(Predicate<T> test);
    bool Exists(Predicate<T> test); int RemoveAll(Predicate<T> test); void Sort(Comparison<T> order);
    List<T> GetRange(int start, int count); ReadOnlyCollection<T> AsReadOnly();
}
class Collection<T> : IList<T>, IReadOnlyList<T> { IList<T> Items; }
class ReadOnlyCollection<T> : Collection<T> { }
class ObservableCollection<T> : Collection<T> { }
class KeyedCollection<K, T> : Collection<T> {
    T this[K key] { get; } IDictionary<K, T> Dictionary; bool Contains(K key); bool Remove(K key);
}
class HashSet<T> : ISet<T>, IReadOnlyCollection<T> { }
class SortedSet<T> : HashSet<T> { T Min; T Max; }
class LinkedListNode<T> { T Value; LinkedListNode<T> Next; LinkedListNode<T> Previous; }
class LinkedList<T> : ICollection<T> { LinkedListNode<T> First; LinkedListNode<T> Last; }
class Stack<T> : IReadOnlyCollection<T> {
    void Push(T item); T Pop(); T Peek(); bool TryPop(out T item); bool TryPeek(out T item);
}
class Queue<T> : IReadOnlyCollection<T> {
    void Enqueue(T item); T Dequeue(); T Peek(); bool TryDequeue(out T item); bool TryPeek(out T item);
}
class PriorityQueue<T, P> : Queue<T> { }
class ConcurrentQueue<T> : Queue<T> { }
class ConcurrentStack<T> : Stack<T> { }
class ConcurrentBag<T> : HashSet<T> { }
class ImmutableArray<T> : IReadOnlyList<T> { int Length; ImmutableArray<T> Add(T item); }
class ImmutableList<T> : IReadOnlyList<T> { ImmutableList<T> Add(T item); }
interface IImmutableList<T> : IReadOnlyList<T> { }
class ImmutableHashSet<T> : IReadOnlySet<T> { }
class FrozenSet<T> : IReadOnlySet<T> { }
struct ReadOnlySpan<T> {
    int Length; T this[int index] { get; } IEnumerator<T> GetEnumerator(); T[] ToArray();
    ReadOnlySpan<T> Slice(params int[] range);
}
struct Span<T> {
    int Length; T this[int index] { get; } IEnumerator<T> GetEnumerator(); T[] ToArray();
    Span<T> Slice(params int[] range);
}
struct Memory<T> { Span<T> Span; }
struct ReadOnlyMemory<T> { ReadOnlySpan<T> Span; }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] { get; } ICollection<K> Keys; ICollection<V> Values;
    bool TryGetValue(K key, out V value); bool ContainsKey(K key);
    V GetValueOrDefault(K key, params V[] otherwise);
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V>, ICollection<KeyValuePair<K, V>> {
    void Add(K key, V value); bool Remove(K key, out V value = default);
}
class Dictionary<K, V> : IDictionary<K, V> { bool TryAdd(K key, V value); }
class SortedDictionary<K, V> : Dictionary<K, V> { }
class SortedList<K, V> : Dictionary<K, V> { }
class ReadOnlyDictionary<K, V> : Dictionary<K, V> { }
class ImmutableDictionary<K, V> : Dictionary<K, V> { }
class FrozenDictionary<K, V> : Dictionary<K, V> { }
class ConcurrentDictionary<K, V> : Dictionary<K, V> {
    V GetOrAdd(K key, Func<K, V> make); V GetOrAdd(K key, V value); bool TryRemove(K key, out V value);
}

class Enumerable {
    static IEnumerable<T> Empty<T>(); static IEnumerable<int> Range(int start, int count);
    static IEnumerable<R> Cast<R>(this object s); static IEnumerable<R> OfType<R>(this object s);
    static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, R> map);
    static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, int, R> map);
    static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> s, Func<T, IEnumerable<R>> map);
    static IEnumerable<R> Zip<T, U, R>(this IEnumerable<T> s, IEnumerable<U> other, Func<T, U, R> map);
    static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, bool> test);
    static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, int, bool> test);
    static IEnumerable<R> SelectMany<T, U, R>(this IEnumerable<T> s, Func<T, IEnumerable<U>> inner, Func<T, U, R> map);
    static IEnumerable<R> Join<T, U, R>(this IEnumerable<T> s, IEnumerable<U> other, Func<T, object> key, Func<U, object> otherKey, Func<T, U, R> map);
    static IEnumerable<(T First, U Second)> Zip<T, U>(this IEnumerable<T> s, IEnumerable<U> other);
    static IEnumerable<(int Index, T Item)> Index<T>(this IEnumerable<T> s);
    static IEnumerable<T[]> Chunk<T>(this IEnumerable<T> s, int size);
    static IEnumerable<T> Order<T>(this IEnumerable<T> s, object order = null);
    static IEnumerable<T> SkipLast<T>(this IEnumerable<T> s, int count);
    static IEnumerable<T> TakeLast<T>(this IEnumerable<T> s, int count);
    static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> s, object otherwise = null);
    static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> s, Func<T, bool> test);
    static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> s, Func<T, bool> test);
    static IEnumerable<T> OrderBy<T>(this IEnumerable<T> s, Func<T, object> key, object order = null);
    static IEnumerable<T> OrderByDescending<T>(this IEnumerable<T> s, Func<T, object> key, object order = null);
    static IEnumerable<T> ThenBy<T>(this IEnumerable<T> s, Func<T, object> key, object order = null);
    static IEnumerable<T> ThenByDescending<T>(this IEnumerable<T> s, Func<T, object> key, object order = null);
    static IEnumerable<T> DistinctBy<T>(this IEnumerable<T> s, Func<T, object> key);
    static IEnumerable<T> Distinct<T>(this IEnumerable<T> s, object comparer = null);
    static IEnumerable<T> Concat<T>(this IEnumerable<T> s, object other);
    static IEnumerable<T> Union<T>(this IEnumerable<T> s, object other, object comparer = null);
    static IEnumerable<T> Except<T>(this IEnumerable<T> s, object other, object comparer = null);
    static IEnumerable<T> Intersect<T>(this IEnumerable<T> s, object other, object comparer = null);
    static IEnumerable<T> Append<T>(this IEnumerable<T> s, T item);
    static IEnumerable<T> Prepend<T>(this IEnumerable<T> s, T item);
    static IEnumerable<T> Skip<T>(this IEnumerable<T> s, int count);
    static IEnumerable<T> Take<T>(this IEnumerable<T> s, int count);
    static IEnumerable<T> Reverse<T>(this IEnumerable<T> s);
    static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> s);
    static IQueryable<T> AsQueryable<T>(this IEnumerable<T> s);
    static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> s, Func<T, K> key, object comparer = null);
    static IEnumerable<IGrouping<K, V>> GroupBy<T, K, V>(this IEnumerable<T> s, Func<T, K> key, Func<T, V> value);
    static ILookup<K, T> ToLookup<T, K>(this IEnumerable<T> s, Func<T, K> key, object comparer = null);
    static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> s, Func<T, K> key, object comparer = null);
    static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> s, Func<T, K> key, Func<T, V> value, object comparer = null);
    static Dictionary<K, T> ToFrozenDictionary<T, K>(this IEnumerable<T> s, Func<T, K> key);
    static ImmutableList<T> ToImmutableList<T>(this IEnumerable<T> s);
    static List<T> ToList<T>(this IEnumerable<T> s);
    static T[] ToArray<T>(this IEnumerable<T> s);
    static HashSet<T> ToHashSet<T>(this IEnumerable<T> s, object comparer = null);
    static ImmutableArray<T> ToImmutableArray<T>(this IEnumerable<T> s);
    static Span<T> AsSpan<T>(this IEnumerable<T> s, params int[] range);
    static T First<T>(this IEnumerable<T> s, Func<T, bool> test = null);
    static T FirstOrDefault<T>(this IEnumerable<T> s, Func<T, bool> test = null);
    static T Last<T>(this IEnumerable<T> s, Func<T, bool> test = null);
    static T LastOrDefault<T>(this IEnumerable<T> s, Func<T, bool> test = null);
    static T Single<T>(this IEnumerable<T> s, Func<T, bool> test = null);
    static T SingleOrDefault<T>(this IEnumerable<T> s, Func<T, bool> test = null);
    static T ElementAt<T>(this IEnumerable<T> s, int index);
    static T MinBy<T>(this IEnumerable<T> s, Func<T, object> key);
    static T MaxBy<T>(this IEnumerable<T> s, Func<T, object> key);
    static R Min<T, R>(this IEnumerable<T> s, Func<T, R> map);
    static R Max<T, R>(this IEnumerable<T> s, Func<T, R> map);
    static R Sum<T, R>(this IEnumerable<T> s, Func<T, R> map);
    static double Average<T>(this IEnumerable<T> s, Func<T, object> map);
    static T Aggregate<T>(this IEnumerable<T> s, Func<T, T, T> fold);
    static R Aggregate<T, R>(this IEnumerable<T> s, R seed, Func<R, T, R> fold);
    static bool Any<T>(this IEnumerable<T> s, Func<T, bool> test = null);
    static bool All<T>(this IEnumerable<T> s, Func<T, bool> test);
    static bool Contains<T>(this IEnumerable<T> s, T item);
    static int Count<T>(this IEnumerable<T> s, Func<T, bool> test = null);
}

// Frameworks whose generics hand the project's types back.

interface IOptions<T> { T Value; }
interface IOptionsSnapshot<T> : IOptions<T> { }
interface IOptionsMonitor<T> { T CurrentValue; }
class JsonSerializer {
    static T Deserialize<T>(params object[] json); static Task<T> DeserializeAsync<T>(params object[] json);
}
class JsonConvert { static T DeserializeObject<T>(params object[] json); }
class Assert {
    static T IsType<T>(params object[] value); static T IsAssignableFrom<T>(object value);
    static T Throws<T>(params object[] work); static Task<T> ThrowsAsync<T>(params object[] work);
    static T Single<T>(IEnumerable<T> s, Func<T, bool> test = null);
    static void All<T>(IEnumerable<T> s, Action<T> check);
    static void Collection<T>(IEnumerable<T> s, params Action<T>[] checks);
}
class Mock<T> {
    T Object; void Setup(Action<T> call); void SetupGet(Action<T> read);
    void Verify(Action<T> call, params object[] times);
}
class It { static T IsAny<T>(); static T Is<T>(Func<T, bool> test); }
class Substitute { static T For<T>(params object[] arguments); }
class AbstractValidator<T> { void RuleFor(Action<T> member); void RuleForEach(Action<T> member); }
class DbSet<T> : IQueryable<T> { T Find(params object[] key); Task<T> FindAsync(params object[] key); }
class ModelBuilder { EntityTypeBuilder<T> Entity<T>(Action<EntityTypeBuilder<T>> build = null); }
class EntityTypeBuilder<T> {
    void Property(Action<T> member); void HasKey(Action<T> member); void HasIndex(Action<T> member);
    void HasOne(Action<T> member); void HasMany(Action<T> member); void Ignore(Action<T> member);
}
class FrameworkExtensions {
    static T GetService<T>(this object services); static T GetRequiredService<T>(this object services);
    static T GetComponent<T>(this object holder); static T AddComponent<T>(this object holder);
    static T GetCustomAttribute<T>(this object member, params bool[] inherit);
    static Task<T> ReadFromJsonAsync<T>(this object content, params object[] options);
    static Task<T> GetFromJsonAsync<T>(this object client, params object[] options);
    static DbSet<T> Set<T>(this DbContext context);
    static IQueryable<T> Include<T>(this IEnumerable<T> s, Action<T> member);
    static IQueryable<T> AsNoTracking<T>(this IEnumerable<T> s);
    static Task<List<T>> ToListAsync<T>(this IEnumerable<T> s, object token = null);
    static Task<T[]> ToArrayAsync<T>(this IEnumerable<T> s, object token = null);
    static Task<T> FirstAsync<T>(this IEnumerable<T> s, Func<T, bool> test = null, object token = null);
    static Task<T> FirstOrDefaultAsync<T>(this IEnumerable<T> s, Func<T, bool> test = null, object token = null);
    static Task<T> SingleAsync<T>(this IEnumerable<T> s, Func<T, bool> test = null, object token = null);
    static Task<T> SingleOrDefaultAsync<T>(this IEnumerable<T> s, Func<T, bool> test = null, object token = null);
    static Task<bool> AnyAsync<T>(this IEnumerable<T> s, Func<T, bool> test = null, object token = null);
    static Task<int> CountAsync<T>(this IEnumerable<T> s, Func<T, bool> test = null, object token = null);
}
