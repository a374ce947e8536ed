// What C++'s own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.

template <class E> E move(E value);
template <class E> E forward(E value);
template <class E> E ref(E value);
template <class E> E cref(E value);

// What `*` and `->` open
template <class T> struct Wrapper {};
template <class T> struct iterator : Wrapper<T> {};
template <class T> struct optional : Wrapper<T> { T value(); T value_or(T otherwise); };
template <class T> struct unique_ptr : Wrapper<T> { T get(); T release(); };
template <class T> struct auto_ptr : unique_ptr<T> {};
template <class T> struct shared_ptr : Wrapper<T> { T get(); };
template <class T> struct weak_ptr : Wrapper<T> { shared_ptr<T> lock(); };

template <class T> struct atomic { T load(...); T exchange(...); };
template <class T> struct future { T get(); };
template <class T> struct reference_wrapper { T get(); };
template <class A, class B> struct pair : tuple<A, B> {};

template <class T> struct Iterable {
  iterator<T> begin();
  iterator<T> end();
  iterator<T> cbegin();
  iterator<T> cend();
  iterator<T> rbegin();
  iterator<T> rend();
};
template <class T> struct vector : Iterable<T> { T at(int index); T front(); T back(); };
template <class T> struct array : vector<T> {};
template <class T> struct span : vector<T> {};
template <class T> struct deque : vector<T> {};
template <class T> struct list : vector<T> {};
template <class T> struct forward_list : vector<T> {};
template <class T> struct queue { T front(); T back(); };
template <class T> struct stack { T top(); };
template <class T> struct priority_queue { T top(); };

template <class T> struct set : Iterable<T> {
  iterator<T> find(...);
  iterator<T> lower_bound(...);
  iterator<T> upper_bound(...);
};
template <class T> struct multiset : set<T> {};
template <class T> struct unordered_set : set<T> {};
template <class K, class V> struct Mapping : set<pair<K, V>> { V at(K key); };
template <class K, class V> struct map : Mapping<K, V> {};
template <class K, class V> struct multimap : Mapping<K, V> {};
template <class K, class V> struct unordered_map : Mapping<K, V> {};
template <class K, class V> struct unordered_multimap : Mapping<K, V> {};

// Abseil's, for when its headers are not installed
template <class T> struct StatusOr : optional<T> {};
template <class T> struct flat_hash_set : set<T> {};
template <class K, class V> struct flat_hash_map : Mapping<K, V> {};
template <class K, class V> struct btree_map : Mapping<K, V> {};
