// The standard types that carry the project's types through to a member access.
// All outside modules share this one space: `mem::take` is `take`, and `io::Result` is `Result`.
// References are left out, since a reference is treated as what it points to.

trait _Any {
    fn clone(self) -> Self; fn to_owned(self) -> Self; fn to_string(self) -> String;
    fn default() -> Self; fn into<T>(self) -> T; fn try_into<T>(self) -> Result<T>;
}
struct _Tuple<T>;

trait Deref { type Target; type _Pointee = Self::Target; fn deref(self) -> Self::Target; }
trait DerefMut: Deref { fn deref_mut(self) -> Self::Target; }
trait AsRef<T> { fn as_ref(self) -> T; }
trait AsMut<T> { fn as_mut(self) -> T; }
trait Borrow<T> { fn borrow(self) -> T; }
trait BorrowMut<T> { fn borrow_mut(self) -> T; }
trait Into<T> { fn into(self) -> T; }
trait TryInto<T> { fn try_into(self) -> Result<T>; }
trait Future { type Output; }
trait Ord { fn max(self) -> Self; fn min(self) -> Self; fn clamp(self) -> Self; }

fn replace<T>(place: T, new: T) -> T; fn take<T>(place: T) -> T;
fn min<T>(a: T, b: T) -> T; fn max<T>(a: T, b: T) -> T;
fn once<T>(item: T) -> Iterator<T>; fn repeat<T>(item: T) -> Iterator<T>;
fn from_fn<T>(f: fn() -> Option<T>) -> Iterator<T>;
fn successors<T>(first: Option<T>, f: fn(T) -> Option<T>) -> Iterator<T>;
fn zip<A, B>(a: IntoIterator<A>, b: IntoIterator<B>) -> Iterator<(A, B)>;
fn from_str<T>() -> Result<T>; fn from_slice<T>() -> Result<T>; fn from_value<T>() -> Result<T>;

// Option and Result

enum Option<T> { Some(T), None }
enum Result<T, E> { Ok(T), Err(E) }
enum ControlFlow<B, C> { Break(B), Continue(C) }
enum Poll<T> { Ready(T), Pending }
use Option::{None, Some};
use Result::{Err, Ok};

trait _Wrapper<T>: IntoIterator<T> {
    type _Value = T;
    fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_unchecked(self) -> T;
    fn unwrap_or(self) -> T; fn unwrap_or_default(self) -> T;
    fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn as_deref(self) -> Self;
    fn as_deref_mut(self) -> Self; fn cloned(self) -> Self; fn copied(self) -> Self;
    fn or(self) -> Self; fn inspect(self, f: fn(T)) -> Self; fn flatten(self) -> T;
    fn map_or<U>(self, default: U, f: fn(T) -> U) -> U;
    fn map_or_else<U>(self, default: fn(), f: fn(T) -> U) -> U;
    fn iter(self) -> Iterator<T>; fn iter_mut(self) -> Iterator<T>;
    fn context(self) -> Result<T>; fn with_context(self) -> Result<T>; fn wrap_err(self) -> Result<T>;
}
impl<T> _Wrapper<T> for Option<T> {
    fn map<U>(self, f: fn(T) -> U) -> Option<U>;
    fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
    fn and<U>(self, other: U) -> U; fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    fn filter(self, f: fn(T)) -> Self; fn take_if(self, f: fn(T)) -> Self;
    fn is_some_and(self, f: fn(T)) -> bool; fn is_none_or(self, f: fn(T)) -> bool;
    fn take(self) -> Self; fn replace(self) -> Self; fn or_else(self) -> Self; fn xor(self) -> Self;
    fn unwrap_or_else(self) -> T; fn insert(self) -> T; fn get_or_insert(self) -> T;
    fn get_or_insert_with(self) -> T; fn get_or_insert_default(self) -> T;
    fn ok_or<E>(self, error: E) -> Result<T, E>; fn ok_or_else<E>(self, f: fn() -> E) -> Result<T, E>;
    fn transpose<U, E>(self: Option<Result<U, E>>) -> Result<Option<U>, E>;
    fn as_slice(self) -> [T];
}
impl<T, E> _Wrapper<T> for Result<T, E> {
    fn map<U>(self, f: fn(T) -> U) -> Result<U, E>;
    fn and_then<U>(self, f: fn(T) -> Result<U>) -> Result<U, E>;
    fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
    fn or_else(self, f: fn(E)) -> Self; fn inspect_err(self, f: fn(E)) -> Self;
    fn is_ok_and(self, f: fn(T)) -> bool; fn is_err_and(self, f: fn(E)) -> bool;
    fn unwrap_or_else(self, f: fn(E)) -> T; fn unwrap_err(self) -> E; fn expect_err(self) -> E;
    fn ok(self) -> Option<T>; fn err(self) -> Option<E>;
}
impl<T> Poll<T> { type _Ready = T; fn map<U>(self, f: fn(T) -> U) -> Poll<U>; }
impl bool {
    fn then<T>(self, f: fn() -> T) -> Option<T>; fn then_some<T>(self, value: T) -> Option<T>;
}

// Pointers and cells

struct Box<T>; struct Rc<T>; struct Arc<T>; struct Pin<T>; struct ManuallyDrop<T>;
trait _Pointer<T>: Deref<Target = T> + AsRef<T> + AsMut<T> + Borrow<T> {
    fn into_inner(self) -> T; fn into_owned(self) -> T; fn to_mut(self) -> T;
}
impl<T> _Pointer<T> for Box<T> { fn new(value: T) -> Self; fn pin(value: T) -> Self; fn leak(self) -> T; }
impl<T> _Pointer<T> for Rc<T> {
    fn new(value: T) -> Self; fn clone(self) -> Self; fn downgrade(self) -> Weak<T>;
    fn make_mut(self) -> T; fn try_unwrap(self) -> Result<T>;
}
impl<T> _Pointer<T> for Arc<T> {
    fn new(value: T) -> Self; fn clone(self) -> Self; fn downgrade(self) -> Weak<T>;
    fn make_mut(self) -> T; fn try_unwrap(self) -> Result<T>;
}
impl<T> Deref for Pin<T> {
    type Target = T;
    fn new(value: T) -> Self; fn new_unchecked(value: T) -> Self; fn as_mut(self) -> Self;
    fn project(self) -> T; // as the pin-project crates make it
    fn as_ref(self) -> Self; fn get_mut(self) -> T; fn get_ref(self) -> T; fn get_unchecked_mut(self) -> T;
}
impl<T> _Pointer<T> for ManuallyDrop<T> { fn new(value: T) -> Self; }
enum Cow<T> { Borrowed(T), Owned(T) }
impl<T> _Pointer<T> for Cow<T> {}
struct Weak<T>;
impl<T> Weak<T> { fn upgrade(self) -> Option<Rc<T>>; }
struct NonNull<T>;
impl<T> NonNull<T> { fn as_ref(self) -> T; fn as_mut(self) -> T; fn as_ptr(self) -> T; }

// Whether a lock gives its guard at once, in a Result or in a future depends on the crate.
struct MutexGuard<T>;
impl<T> Deref for MutexGuard<T> { type Target = T; }
struct _Locked<T>;
impl<T> Deref for _Locked<T> {
    type Target = T; type _Value = MutexGuard<T>; type Output = MutexGuard<T>;
    fn unwrap(self) -> MutexGuard<T>; fn expect(self) -> MutexGuard<T>;
    fn unwrap_or_else(self) -> MutexGuard<T>; fn map_err(self) -> Self;
}
type Ref<T> = MutexGuard<T>; type RefMut<T> = MutexGuard<T>;
type RwLockReadGuard<T> = MutexGuard<T>; type RwLockWriteGuard<T> = MutexGuard<T>;
type LazyLock<T> = MutexGuard<T>; type LazyCell<T> = MutexGuard<T>; type Lazy<T> = MutexGuard<T>;
struct Mutex<T>; type RwLock<T> = Mutex<T>;
impl<T> Mutex<T> {
    fn new(value: T) -> Self; fn lock(self) -> _Locked<T>; fn read(self) -> _Locked<T>;
    fn write(self) -> _Locked<T>; fn get_mut(self) -> _Locked<T>; fn into_inner(self) -> _Locked<T>;
    fn try_lock(self) -> Result<MutexGuard<T>>;
}
struct Cell<T>; type RefCell<T> = Cell<T>; type UnsafeCell<T> = Cell<T>;
impl<T> Cell<T> {
    fn new(value: T) -> Self; fn get(self) -> T; fn get_mut(self) -> T; fn take(self) -> T;
    fn replace(self) -> T; fn into_inner(self) -> T;
    fn borrow(self) -> Ref<T>; fn borrow_mut(self) -> Ref<T>;
    fn try_borrow(self) -> Result<Ref<T>>; fn try_borrow_mut(self) -> Result<Ref<T>>;
}
struct OnceCell<T>; type OnceLock<T> = OnceCell<T>;
impl<T> OnceCell<T> {
    fn get(self) -> Option<T>; fn get_mut(self) -> Option<T>; fn take(self) -> Option<T>;
    fn get_or_init(self) -> T; fn get_or_try_init(self) -> Result<T>;
}
struct LocalKey<T>;
impl<T> LocalKey<T> {
    fn with<R>(self, f: fn(T) -> R) -> R; fn try_with<R>(self, f: fn(T) -> R) -> Result<R>;
}
struct Receiver<T>;
impl<T> IntoIterator for Receiver<T> {
    type Item = T;
    fn recv(self) -> Result<T>; fn try_recv(self) -> Result<T>; fn iter(self) -> Iterator<T>;
}

// Iterators

trait IntoIterator { type Item; fn into_iter(self) -> Iterator<Self::Item>; }
trait Iterator<Item>: IntoIterator<Item> {
    fn next(self) -> Option<Item>; fn next_back(self) -> Option<Item>; fn last(self) -> Option<Item>;
    fn nth(self) -> Option<Item>; fn nth_back(self) -> Option<Item>; fn peek(self) -> Option<Item>;
    fn peek_mut(self) -> Option<Item>; fn min(self) -> Option<Item>; fn max(self) -> Option<Item>;
    fn next_if(self, f: fn(Item)) -> Option<Item>; fn reduce(self, f: fn(Item, Item)) -> Option<Item>;
    fn find(self, f: fn(Item)) -> Option<Item>; fn rfind(self, f: fn(Item)) -> Option<Item>;
    fn min_by_key(self, f: fn(Item)) -> Option<Item>; fn max_by_key(self, f: fn(Item)) -> Option<Item>;
    fn min_by(self, f: fn(Item, Item)) -> Option<Item>; fn max_by(self, f: fn(Item, Item)) -> Option<Item>;
    fn find_map<U>(self, f: fn(Item) -> Option<U>) -> Option<U>;
    fn any(self, f: fn(Item)) -> bool; fn all(self, f: fn(Item)) -> bool; fn for_each(self, f: fn(Item));
    fn try_for_each(self, f: fn(Item)) -> Result<()>;
    fn position(self, f: fn(Item)) -> Option<usize>; fn rposition(self, f: fn(Item)) -> Option<usize>;
    fn fold<B>(self, first: B, f: fn(B, Item)) -> B; fn rfold<B>(self, first: B, f: fn(B, Item)) -> B;
    fn try_fold<B>(self, first: B, f: fn(B, Item)) -> Result<B>;
    fn collect(self) -> Vec<Item>; fn collect_vec(self) -> Vec<Item>; fn as_slice(self) -> [Item];
    fn partition(self, f: fn(Item)) -> (Vec<Item>, Vec<Item>);
    fn by_ref(self) -> Self; fn rev(self) -> Iterator<Item>; fn peekable(self) -> Iterator<Item>;
    fn cloned(self) -> Iterator<Item>; fn copied(self) -> Iterator<Item>; fn fuse(self) -> Iterator<Item>;
    fn skip(self) -> Iterator<Item>; fn take(self) -> Iterator<Item>; fn step_by(self) -> Iterator<Item>;
    fn chain(self) -> Iterator<Item>; fn cycle(self) -> Iterator<Item>;
    fn filter(self, f: fn(Item)) -> Iterator<Item>; fn inspect(self, f: fn(Item)) -> Iterator<Item>;
    fn take_while(self, f: fn(Item)) -> Iterator<Item>; fn skip_while(self, f: fn(Item)) -> Iterator<Item>;
    fn map<U>(self, f: fn(Item) -> U) -> Iterator<U>;
    fn filter_map<U>(self, f: fn(Item) -> Option<U>) -> Iterator<U>;
    fn map_while<U>(self, f: fn(Item) -> Option<U>) -> Iterator<U>;
    fn flat_map<U>(self, f: fn(Item) -> IntoIterator<U>) -> Iterator<U>;
    fn flatten<U>(self: Iterator<IntoIterator<U>>) -> Iterator<U>;
    fn scan<S, U>(self, first: S, f: fn(S, Item) -> Option<U>) -> Iterator<U>;
    fn enumerate(self) -> Iterator<(usize, Item)>;
    fn zip<U>(self, other: IntoIterator<U>) -> Iterator<(Item, U)>;
}
type DoubleEndedIterator<Item> = Iterator<Item>; type ExactSizeIterator<Item> = Iterator<Item>;
type Iter<T> = Iterator<T>; type IterMut<T> = Iterator<T>; type IntoIter<T> = Iterator<T>;
type Drain<T> = Iterator<T>; type Range<T> = _Range<T>; type RangeInclusive<T> = _Range<T>;
type Values<K, V> = Iterator<V>; type ValuesMut<K, V> = Iterator<V>; type Keys<K, V> = Iterator<K>;
type Peekable<I> = I; type Rev<I> = I; type Fuse<I> = I; type Cloned<I> = I; type Copied<I> = I;
struct _Range<T> { start: T, end: T }
impl<T> Iterator<T> for _Range<T> { fn start(self) -> T; fn end(self) -> T; }

// Collections

trait _Items<T>: IntoIterator<T> {
    fn iter(self) -> Iterator<T>; fn iter_mut(self) -> Iterator<T>; fn drain(self) -> Iterator<T>;
    fn par_iter(self) -> Iterator<T>; fn into_par_iter(self) -> Iterator<T>;
    fn len(self) -> usize; fn is_empty(self) -> bool; fn contains(self) -> bool;
}
trait _Sequence<T>: _Items<T> {
    fn index(self) -> T; fn get(self) -> Option<T>; fn get_mut(self) -> Option<T>;
    fn get_unchecked(self) -> T; fn get_unchecked_mut(self) -> T;
    fn first(self) -> Option<T>; fn first_mut(self) -> Option<T>;
    fn last(self) -> Option<T>; fn last_mut(self) -> Option<T>;
    fn as_slice(self) -> [T]; fn as_mut_slice(self) -> [T]; fn to_vec(self) -> Vec<T>;
    fn split_first(self) -> Option<(T, [T])>; fn split_first_mut(self) -> Option<(T, [T])>;
    fn split_last(self) -> Option<(T, [T])>; fn split_last_mut(self) -> Option<(T, [T])>;
    fn split_at(self) -> ([T], [T]); fn split_at_mut(self) -> ([T], [T]);
    fn split(self, f: fn(T)) -> Iterator<[T]>; fn chunk_by(self, f: fn(T, T)) -> Iterator<[T]>;
    fn windows(self) -> Iterator<[T]>; fn chunks(self) -> Iterator<[T]>;
    fn chunks_mut(self) -> Iterator<[T]>; fn chunks_exact(self) -> Iterator<[T]>;
    fn sort_by(self, f: fn(T, T)); fn sort_unstable_by(self, f: fn(T, T));
    fn sort_by_key(self, f: fn(T)); fn sort_unstable_by_key(self, f: fn(T));
    fn sort_by_cached_key(self, f: fn(T)); fn partition_point(self, f: fn(T)) -> usize;
    fn binary_search_by(self, f: fn(T)) -> Result<usize, usize>;
    fn binary_search_by_key<K>(self, key: K, f: fn(T)) -> Result<usize, usize>;
}
struct _Slice<T>;
impl<T> _Sequence<T> for _Slice<T> { fn into_vec(self) -> Vec<T>; fn map<U>(self, f: fn(T) -> U) -> [U]; }
struct Vec<T>;
type VecDeque<T> = Vec<T>; type BinaryHeap<T> = Vec<T>; type LinkedList<T> = Vec<T>;
type SmallVec<A> = A; type ArrayVec<T> = Vec<T>;
impl<T> Deref for Vec<T> { type Target = [T]; }
impl<T> _Sequence<T> for Vec<T> {
    fn new() -> Self; fn with_capacity() -> Self; fn from_iter(items: IntoIterator<T>) -> Self;
    fn push(self, item: T); fn pop(self) -> Option<T>; fn remove(self) -> T; fn swap_remove(self) -> T;
    fn pop_front(self) -> Option<T>; fn pop_back(self) -> Option<T>; fn peek(self) -> Option<T>;
    fn front(self) -> Option<T>; fn front_mut(self) -> Option<T>;
    fn back(self) -> Option<T>; fn back_mut(self) -> Option<T>;
    fn retain(self, f: fn(T)); fn retain_mut(self, f: fn(T)); fn pop_if(self, f: fn(T)) -> Option<T>;
    fn dedup_by(self, f: fn(T, T)); fn dedup_by_key(self, f: fn(T));
    fn split_off(self) -> Self; fn into_boxed_slice(self) -> Box<[T]>;
}
struct HashSet<T>;
type BTreeSet<T> = HashSet<T>; type IndexSet<T> = HashSet<T>; type FxHashSet<T> = HashSet<T>;
impl<T> _Items<T> for HashSet<T> {
    fn new() -> Self; fn get(self) -> Option<T>; fn take(self) -> Option<T>; fn retain(self, f: fn(T));
    fn first(self) -> Option<T>; fn last(self) -> Option<T>; fn pop_first(self) -> Option<T>;
    fn union(self) -> Iterator<T>; fn intersection(self) -> Iterator<T>;
    fn difference(self) -> Iterator<T>; fn range(self) -> Iterator<T>;
}
struct HashMap<K, V>;
type BTreeMap<K, V> = HashMap<K, V>; type IndexMap<K, V> = HashMap<K, V>;
type FxHashMap<K, V> = HashMap<K, V>;
impl<K, V> _Items<(K, V)> for HashMap<K, V> {
    fn new() -> Self; fn with_capacity() -> Self; fn index(self) -> V; fn entry(self) -> Entry<K, V>;
    fn get(self) -> Option<V>; fn get_mut(self) -> Option<V>; fn insert(self) -> Option<V>;
    fn remove(self) -> Option<V>; fn shift_remove(self) -> Option<V>; fn swap_remove(self) -> Option<V>;
    fn get_key_value(self) -> Option<(K, V)>; fn remove_entry(self) -> Option<(K, V)>;
    fn first_key_value(self) -> Option<(K, V)>; fn last_key_value(self) -> Option<(K, V)>;
    fn pop_first(self) -> Option<(K, V)>; fn pop_last(self) -> Option<(K, V)>;
    fn keys(self) -> Iterator<K>; fn into_keys(self) -> Iterator<K>; fn range(self) -> Iterator<(K, V)>;
    fn values(self) -> Iterator<V>; fn values_mut(self) -> Iterator<V>; fn into_values(self) -> Iterator<V>;
    fn retain(self, f: fn(K, V));
}
enum Entry<K, V> { Occupied(Entry<K, V>), Vacant(Entry<K, V>) }
type OccupiedEntry<K, V> = Entry<K, V>; type VacantEntry<K, V> = Entry<K, V>;
impl<K, V> Entry<K, V> {
    fn or_insert(self) -> V; fn or_insert_with(self) -> V; fn or_default(self) -> V;
    fn and_modify(self, f: fn(V)) -> Self; fn key(self) -> K; fn get(self) -> V; fn get_mut(self) -> V;
    fn into_mut(self) -> V; fn insert(self) -> V; fn remove(self) -> V;
}
