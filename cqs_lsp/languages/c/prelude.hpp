// The standard types that carry the project's types through to a member access, or that decide
// between overloads. Members that are not listed are still known to be outside.

template <class T> struct pointer { T* begin(); };  // an array too, which a loop may range over

using size_t = unsigned long; using ptrdiff_t = long;
using int8_t = signed char; using int16_t = short; using int32_t = int; using int64_t = long;
using uint8_t = unsigned char; using uint16_t = unsigned short;
using uint32_t = unsigned; using uint64_t = unsigned long;

template <class T> T move(T value);
template <class T> T forward(...);
template <class T> T declval();
template <class T> T min(T a, ...);
template <class T> T max(T a, ...);
template <class T> T exchange(T a, ...);
template <class T> T ref(T value);
template <class T> T cref(T value);
template <class T> T as_const(T value);
template <class T> T* addressof(T value);
template <class T> T any_cast(...);
template <class T> T get(...);
template <class T> T* get_if(...);

template <class A, class B> struct pair { A first; B second; A __0; B __1; };
template <class A, class B, class C, class D> struct tuple { A __0; B __1; C __2; D __3; };
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class F> using function = F;

template <class T> struct __holder { T* operator->(); T operator*(); };
template <class T> struct __owner : __holder<T> { T* get(); T* release(); };
template <class T> struct unique_ptr : __owner<T> { T operator[](size_t); };
template <class T> struct shared_ptr : __owner<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct enable_shared_from_this {
    shared_ptr<T> shared_from_this(); weak_ptr<T> weak_from_this();
};
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> struct optional : __holder<T> { optional(T); T value(); T value_or(...); };
template <class T, class E> struct expected : __holder<T> { T value(); E error(); };
template <class T> struct reference_wrapper { T get(); };
template <class T> struct future { T get(); };
template <class T> struct atomic { T load(...); T exchange(...); T operator->(); };

template <class T> struct __iterator : __holder<T> { T operator[](size_t); };
template <class T> struct __range {
    using value_type = T; using reference = T; using const_reference = T;
    using iterator = __iterator<T>; using const_iterator = __iterator<T>;
    using reverse_iterator = __iterator<T>; using const_reverse_iterator = __iterator<T>;
    iterator begin(); iterator end(); iterator cbegin(); iterator cend();
    iterator rbegin(); iterator rend(); iterator erase(...);
    size_t size(); bool empty();
};
template <class T> struct __sequence : __range<T> {
    T operator[](size_t); T at(size_t); T front(); T back(); T top(); T* data();
    T emplace_back(...); void push_back(T); void push_front(T); void push(T);
    __iterator<T> insert(...);
};
template <class T> struct vector : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct forward_list : __sequence<T> {};
template <class T> struct array : __sequence<T> {};
template <class T> struct span : __sequence<T> {};
template <class T> struct initializer_list : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct stack : __sequence<T> {};
template <class T> struct priority_queue : __sequence<T> {};

template <class T> struct __keyed : __range<T> {
    __iterator<T> find(...); __iterator<T> lower_bound(...); __iterator<T> upper_bound(...);
    pair<__iterator<T>, bool> insert(...); pair<__iterator<T>, bool> emplace(...);
    pair<__iterator<T>, bool> try_emplace(...);
    pair<__iterator<T>, __iterator<T>> equal_range(...);
};
template <class T> struct set : __keyed<T> {};
template <class T> struct multiset : __keyed<T> {};
template <class T> struct unordered_set : __keyed<T> {};
template <class K, class V> struct __mapping : __keyed<pair<K, V>> {
    using key_type = K; using mapped_type = V;
    V operator[](K); V at(K);
};
template <class K, class V> struct map : __mapping<K, V> {};
template <class K, class V> struct multimap : __mapping<K, V> {};
template <class K, class V> struct unordered_map : __mapping<K, V> {};
template <class K, class V> struct unordered_multimap : __mapping<K, V> {};

template <class I> I find(I first, ...);
template <class I> I find_if(I first, ...);
template <class I> I lower_bound(I first, ...);
template <class I> I upper_bound(I first, ...);
template <class I> I min_element(I first, ...);
template <class I> I max_element(I first, ...);
template <class I> I next(I first, ...);
template <class I> I prev(I first, ...);

struct string : __sequence<char> {
    string(char*);
    char* c_str(); size_t length(); string substr(...); string append(...);
};
struct string_view : __sequence<char> {
    string_view(char*); string_view(string);
    size_t length(); string_view substr(...);
};
string to_string(...);
