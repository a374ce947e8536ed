// What Rust's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.
// Each type is written as a trait, so that it can inherit.

fn Some<E>(value: E) -> Option<E>;
fn Ok<E>(value: E) -> Result<E>;
fn Ready<E>(value: E) -> Poll<E>;
fn replace<E>(place: E, value: E) -> E;
fn take<E>(place: E) -> E;

trait Transparent<T> {
    fn new<E>(value: E) -> E;
    fn new_unchecked<E>(value: E) -> E;
    fn pin<E>(value: E) -> E;
    fn clone<E>(value: E) -> E;
}
trait Box<T>: Transparent<T> {}
trait Rc<T>: Transparent<T> {}
trait Arc<T>: Transparent<T> {}
trait Pin<T>: Transparent<T> {}
trait Cow<T>: Transparent<T> {}
trait Ref<T>: Transparent<T> {}
trait RefMut<T>: Transparent<T> {}
trait MutexGuard<T>: Transparent<T> {}
trait RwLockReadGuard<T>: Transparent<T> {}
trait RwLockWriteGuard<T>: Transparent<T> {}
trait ManuallyDrop<T>: Transparent<T> {}
trait Lazy<T>: Transparent<T> {}
trait LazyLock<T>: Transparent<T> {}
trait NonNull<T>: Transparent<T> {}

trait Cell<T> {
    fn new<E>(value: E) -> Cell<E>;
    fn get(self) -> T;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn into_inner(self) -> T;
}
trait RefCell<T>: Cell<T> {
    fn new<E>(value: E) -> RefCell<E>;
    fn borrow(self) -> T;
    fn borrow_mut(self) -> T;
}
trait OnceLock<T> {
    fn get(self) -> Option<T>;
    fn get_or_init(self, make: Any) -> T;
}
trait OnceCell<T>: OnceLock<T> {}
trait Weak<T> { fn upgrade(self) -> Option<T>; }
trait Mutex<T> {
    fn new<E>(value: E) -> Mutex<E>;
    fn lock(self) -> LockResult<T>;
    fn try_lock(self) -> Result<T>;
    fn get_mut(self) -> LockResult<T>;
    fn into_inner(self) -> LockResult<T>;
}
trait RwLock<T>: Mutex<T> {
    fn new<E>(value: E) -> RwLock<E>;
    fn read(self) -> LockResult<T>;
    fn write(self) -> LockResult<T>;
}
trait Receiver<T>: Iterable<T> {
    fn recv(self) -> Result<T>;
    fn try_recv(self) -> Result<T>;
}
trait JoinHandle<T> { fn join(self) -> Result<T>; }

// What `?`, `.await` and a pattern open
trait Wrapper<T> {}
trait Future<T>: Wrapper<T> { fn poll(self, context: Any) -> Poll<T>; }
trait Poll<T>: Wrapper<T> { fn map<R>(self, change: fn(T) -> R) -> Poll<R>; }
trait Fallible<T>: Wrapper<T> + Iterable<T> {
    fn unwrap(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn expect(self, message: Any) -> T;
    fn unwrap_or(self, otherwise: T) -> T;
    fn unwrap_or_default(self) -> T;
    fn map_or<R>(self, otherwise: Any, change: fn(T) -> R) -> R;
    fn map_or_else<R>(self, otherwise: Any, change: fn(T) -> R) -> R;
    fn inspect(self, visit: fn(T)) -> Self;
    fn or(self, other: Any) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn as_deref(self) -> Self;
    fn as_deref_mut(self) -> Self;
    fn context(self, message: Any) -> Result<T>;
    fn with_context(self, message: Any) -> Result<T>;
}
trait Option<T>: Fallible<T> {
    fn unwrap_or_else(self, otherwise: Any) -> T;
    fn or_else(self, otherwise: Any) -> Option<T>;
    fn take(self) -> Option<T>;
    fn replace(self, value: T) -> Option<T>;
    fn as_pin_mut(self) -> Option<T>;
    fn filter(self, test: fn(T)) -> Option<T>;
    fn is_some_and(self, test: fn(T)) -> bool;
    fn is_none_or(self, test: fn(T)) -> bool;
    fn map<R>(self, change: fn(T) -> R) -> Option<R>;
    fn and_then<R>(self, change: fn(T) -> Option<R>) -> Option<R>;
    fn ok_or(self, error: Any) -> Result<T>;
    fn ok_or_else(self, error: Any) -> Result<T>;
    fn insert(self, value: T) -> T;
    fn get_or_insert(self, value: T) -> T;
    fn get_or_insert_with(self, make: Any) -> T;
    fn flatten(self) -> T;
}
trait Result<T, F>: Fallible<T> {
    fn unwrap_or_else(self, otherwise: fn(F)) -> T;
    fn unwrap_err(self) -> F;
    fn or_else(self, otherwise: fn(F)) -> Result<T>;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<F>;
    fn is_ok_and(self, test: fn(T)) -> bool;
    fn map<R>(self, change: fn(T) -> R) -> Result<R, F>;
    fn map_err<R>(self, change: fn(F) -> R) -> Result<T, R>;
    fn and_then<R>(self, change: fn(T) -> Result<R>) -> Result<R, F>;
}
trait LockResult<T>: Result<T> {}

trait Iterable<T> {
    fn iter(self) -> Iterator<T>;
    fn iter_mut(self) -> Iterator<T>;
    fn into_iter(self) -> Iterator<T>;
    fn drain(self, range: Any) -> Iterator<T>;
    fn retain(self, test: fn(T));
}
trait IntoIterator<T>: Iterable<T> {}
trait Iterator<T>: Iterable<T> {
    fn next(self) -> Option<T>;
    fn next_back(self) -> Option<T>;
    fn nth(self, index: usize) -> Option<T>;
    fn last(self) -> Option<T>;
    fn peek(self) -> Option<T>;
    fn min(self) -> Option<T>;
    fn max(self) -> Option<T>;
    fn min_by_key(self, key: fn(T)) -> Option<T>;
    fn max_by_key(self, key: fn(T)) -> Option<T>;
    fn find(self, test: fn(T)) -> Option<T>;
    fn find_map<R>(self, change: fn(T) -> Option<R>) -> Option<R>;
    fn position(self, test: fn(T)) -> Option<usize>;
    fn any(self, test: fn(T)) -> bool;
    fn all(self, test: fn(T)) -> bool;
    fn for_each(self, visit: fn(T));
    fn try_for_each(self, visit: fn(T));
    fn fold<R>(self, first: R, join: fn(R, T)) -> R;
    fn filter(self, test: fn(T)) -> Iterator<T>;
    fn inspect(self, visit: fn(T)) -> Iterator<T>;
    fn take_while(self, test: fn(T)) -> Iterator<T>;
    fn skip_while(self, test: fn(T)) -> Iterator<T>;
    fn take(self, count: usize) -> Iterator<T>;
    fn skip(self, count: usize) -> Iterator<T>;
    fn chain(self, more: Any) -> Iterator<T>;
    fn rev(self) -> Iterator<T>;
    fn cloned(self) -> Iterator<T>;
    fn copied(self) -> Iterator<T>;
    fn peekable(self) -> Iterator<T>;
    fn by_ref(self) -> Iterator<T>;
    fn map<R>(self, change: fn(T) -> R) -> Iterator<R>;
    fn filter_map<R>(self, change: fn(T) -> Option<R>) -> Iterator<R>;
    fn flat_map<R>(self, change: fn(T) -> Iterable<R>) -> Iterator<R>;
    fn enumerate(self) -> Iterator<(usize, T)>;
    fn zip<E>(self, other: Iterable<E>) -> Iterator<(T, E)>;
    fn collect(self) -> Vec<T>; // as most collections are
}
trait Iter<T>: Iterator<T> {}
trait IterMut<T>: Iterator<T> {}
trait IntoIter<T>: Iterator<T> {}

// A slice or an array
trait list<T>: Iterable<T> + Wrapper<T> {
    fn get(self, index: usize) -> Option<T>;
    fn get_mut(self, index: usize) -> Option<T>;
    fn first(self) -> Option<T>;
    fn first_mut(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn as_slice(self) -> Vec<T>;
    fn to_vec(self) -> Vec<T>;
    fn sort_by(self, order: fn(T, T));
    fn sort_by_key(self, key: fn(T));
    fn sort_unstable_by(self, order: fn(T, T));
    fn sort_unstable_by_key(self, key: fn(T));
    fn pop(self) -> Option<T>;
    fn remove(self, index: usize) -> T;
    fn swap_remove(self, index: usize) -> T;
}
trait Vec<T>: list<T> { fn from<E>(items: Iterable<E>) -> Vec<E>; }
trait VecDeque<T>: list<T> {
    fn remove(self, index: usize) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>;
    fn front(self) -> Option<T>;
    fn front_mut(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn back_mut(self) -> Option<T>;
}
trait LinkedList<T>: VecDeque<T> {}
trait BinaryHeap<T>: list<T> { fn peek(self) -> Option<T>; }
trait HashSet<T>: Iterable<T> { fn get(self, value: T) -> Option<T>; }
trait BTreeSet<T>: HashSet<T> {}

trait Mapping<K, V>: Iterable<(K, V)> {
    fn get(self, key: K) -> Option<V>;
    fn get_mut(self, key: K) -> Option<V>;
    fn insert(self, key: K, value: V) -> Option<V>;
    fn remove(self, key: K) -> Option<V>;
    fn entry(self, key: K) -> Entry<K, V>;
    fn retain(self, test: fn(K, V));
    fn keys(self) -> Iterator<K>;
    fn values(self) -> Iterator<V>;
    fn values_mut(self) -> Iterator<V>;
    fn into_values(self) -> Iterator<V>;
}
trait HashMap<K, V>: Mapping<K, V> {}
trait BTreeMap<K, V>: Mapping<K, V> {}
trait Entry<K, V> {
    fn and_modify(self, change: fn(V)) -> Entry<K, V>;
    fn or_insert(self, value: V) -> V;
    fn or_insert_with(self, make: Any) -> V;
    fn or_default(self) -> V;
}

// Common stand-ins for those, for when their crates are not installed
trait SmallVec<T>: list<T> {}
trait Slab<T>: list<T> {}
trait IndexSet<T>: HashSet<T> {}
trait FxHashSet<T>: HashSet<T> {}
trait IndexMap<K, V>: Mapping<K, V> {}
trait FxHashMap<K, V>: Mapping<K, V> {}
trait DashMap<K, V>: Mapping<K, V> {}
trait UnboundedReceiver<T>: Receiver<T> {}
