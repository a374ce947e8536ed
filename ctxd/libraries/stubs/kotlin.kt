// What Kotlin's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.

fun <E> requireNotNull(value: E): E
fun <E> checkNotNull(value: E): E
fun <E> listOf(item: E): List<E>
fun <E> listOfNotNull(item: E): List<E>
fun <E> mutableListOf(item: E): MutableList<E>
fun <E> arrayListOf(item: E): ArrayList<E>
fun <E> emptyList(): List<E>
fun <E> setOf(item: E): Set<E>
fun <E> mutableSetOf(item: E): MutableSet<E>
fun <E> emptySet(): Set<E>
fun <E> arrayOf(item: E): Array<E>
fun <E> arrayOfNulls(): Array<E>
fun <E> sequenceOf(item: E): Sequence<E>
fun <K, V> mapOf(entry: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(entry: Pair<K, V>): MutableMap<K, V>
fun <K, V> hashMapOf(entry: Pair<K, V>): HashMap<K, V>
fun <K, V> linkedMapOf(entry: Pair<K, V>): LinkedHashMap<K, V>
fun <K, V> emptyMap(): Map<K, V>
fun <R> run(block: () -> R): R
fun <E, R> with(receiver: E, block: E.() -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <R> lazy(make: () -> R): Lazy<R>
fun <R> lazy(mode: Any, make: () -> R): Lazy<R>

interface AnyValue<T> {
    fun <R> let(block: (T) -> R): R
    fun <R> use(block: (T) -> R): R
    fun <R> run(block: T.() -> R): R
    fun <R> withLock(block: () -> R): R
    fun also(block: (T) -> Unit): T
    fun apply(block: T.() -> Unit): T
    fun takeIf(test: (T) -> Boolean): T
    fun takeUnless(test: (T) -> Boolean): T
    fun copy(): T // of a data class
}
interface AnyType<T> { // of an enum
    val entries: List<T>
    fun values(): Array<T>
    fun valueOf(): T
}
interface Class<T> { val java: Class<T> }
interface KClass<T> : Class<T>

interface Pair<A, B> : tuple<A, B> {
    val first: A
    val second: B
}
interface Triple<A, B, C> : Pair<A, B>, tuple<A, B, C> { val third: C }
interface Entry<K, V> : tuple<K, V> {
    val key: K
    val value: V
}
interface IndexedValue<I, T> : Entry<I, T>
interface Lazy<T> { // and whatever else a property may be delegated to
    val value: T
}
interface Result<T> {
    fun getOrThrow(): T
    fun getOrNull(): T
    fun getOrElse(): T
    fun onSuccess(visit: (T) -> Unit): Result<T>
    fun onFailure(): Result<T>
    fun <R> map(change: (T) -> R): Result<R>
}

interface Iterable<T> {
    fun iterator(): Iterator<T>
    fun forEach(visit: (T) -> Unit)
    fun forEachIndexed(visit: (Int, T) -> Unit)
    fun any(test: (T) -> Boolean): Boolean
    fun all(test: (T) -> Boolean): Boolean
    fun first(test: (T) -> Boolean): T
    fun firstOrNull(test: (T) -> Boolean): T
    fun last(test: (T) -> Boolean): T
    fun lastOrNull(test: (T) -> Boolean): T
    fun single(test: (T) -> Boolean): T
    fun singleOrNull(test: (T) -> Boolean): T
    fun find(test: (T) -> Boolean): T
    fun maxByOrNull(key: (T) -> Any): T
    fun minByOrNull(key: (T) -> Any): T
    fun onEach(visit: (T) -> Unit): List<T>
    fun filter(test: (T) -> Boolean): List<T>
    fun filterNot(test: (T) -> Boolean): List<T>
    fun filterNotNull(): List<T>
    fun <R> filterIsInstance(): List<R>
    fun sortedBy(key: (T) -> Any): List<T>
    fun sortedByDescending(key: (T) -> Any): List<T>
    fun sortedWith(order: (T, T) -> Int): List<T>
    fun sorted(): List<T>
    fun reversed(): List<T>
    fun distinct(): List<T>
    fun distinctBy(key: (T) -> Any): List<T>
    fun take(): List<T>
    fun drop(): List<T>
    fun orEmpty(): List<T>
    fun toList(): List<T>
    fun toMutableList(): MutableList<T>
    fun toSet(): Set<T>
    fun toTypedArray(): Array<T>
    fun asSequence(): Sequence<T>
    fun withIndex(): List<IndexedValue<Int, T>>
    fun <R> map(change: (T) -> R): List<R>
    fun <R> mapNotNull(change: (T) -> R): List<R>
    fun <R> mapIndexed(change: (Int, T) -> R): List<R>
    fun <R> flatMap(change: (T) -> Iterable<R>): List<R>
    fun <R> fold(initial: R, step: (R, T) -> R): R
    fun <K> associateBy(key: (T) -> K): Map<K, T>
    fun <K> groupBy(key: (T) -> K): Map<K, List<T>>
}
interface Iterator<T> : Iterable<T> { fun next(): T }
interface MutableIterator<T> : Iterator<T>
interface Sequence<T> : Iterable<T>
interface Collection<T> : Iterable<T>
interface MutableCollection<T> : Collection<T>
interface Set<T> : Collection<T>
interface MutableSet<T> : Set<T>, MutableCollection<T>
interface HashSet<T> : MutableSet<T>
interface LinkedHashSet<T> : MutableSet<T>
interface List<T> : Collection<T> {
    fun get(): T
    fun getOrNull(): T
    fun getOrElse(): T
}
interface MutableList<T> : List<T>, MutableCollection<T> {
    fun removeAt(): T
    fun removeFirst(): T
    fun removeFirstOrNull(): T
    fun removeLast(): T
}
interface ArrayList<T> : MutableList<T>
interface ArrayDeque<T> : MutableList<T>
interface Array<T> : List<T>
interface list<T> : Array<T> // a `vararg`
interface String : CharSequence

interface Map<K, V> : Iterable<Entry<K, V>> {
    val keys: Set<K>
    val values: Collection<V>
    val entries: Set<Entry<K, V>>
    fun get(): V
    fun getValue(): V
    fun getOrElse(): V
    fun filter(test: (Entry<K, V>) -> Boolean): Map<K, V>
    fun filterValues(test: (V) -> Boolean): Map<K, V>
    fun <R> mapValues(change: (Entry<K, V>) -> R): Map<K, R>
    fun orEmpty(): Map<K, V>
    fun toMap(): Map<K, V>
}
interface MutableMap<K, V> : Map<K, V> {
    fun getOrPut(): V
    fun remove(): V
}
interface HashMap<K, V> : MutableMap<K, V>
interface LinkedHashMap<K, V> : MutableMap<K, V>
interface TreeMap<K, V> : MutableMap<K, V>
interface ConcurrentHashMap<K, V> : MutableMap<K, V>

// Those of coroutines, Compose and Android, for when their sources are not installed
fun <R> runBlocking(block: () -> R): R
fun <R> runBlocking(context: Any, block: () -> R): R
fun <R> withContext(context: Any, block: () -> R): R
fun <R> async(block: () -> R): Deferred<R>
fun <R> remember(make: () -> R): R
fun <R> remember(key: Any, make: () -> R): R
fun <E> mutableStateOf(value: E): MutableState<E>
fun <E> MutableStateFlow(value: E): MutableStateFlow<E>
interface Deferred<T> { fun await(): T }
interface CompletableDeferred<T> : Deferred<T>
interface State<T> : Lazy<T>
interface MutableState<T> : State<T>
interface StateFlow<T> : State<T>
interface MutableStateFlow<T> : StateFlow<T> { fun asStateFlow(): StateFlow<T> }
interface LiveData<T> : State<T>
interface MutableLiveData<T> : LiveData<T>
interface AtomicRef<T> { val value: T }
