// What Java's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.

interface Runnable { void run(); }
interface Callable<R> { R call(); }
interface Supplier<R> { R get(); }
interface Consumer<A> { void accept(A a); }
interface BiConsumer<A, B> { void accept(A a, B b); }
interface Predicate<A> { boolean test(A a); }
interface BiPredicate<A, B> { boolean test(A a, B b); }
interface Function<A, R> { R apply(A a); }
interface BiFunction<A, B, R> { R apply(A a, B b); }
interface ToIntFunction<A> { int applyAsInt(A a); }
interface ToLongFunction<A> { long applyAsLong(A a); }
interface UnaryOperator<A> extends Function<A, A> {}
interface BinaryOperator<A> extends BiFunction<A, A, A> {}
interface Comparator<A> extends BiConsumer<A, A> {}

interface Class<T> { T cast(Object value); }
interface Objects {
    <E> E requireNonNull(E value, Object... message);
    <E> E requireNonNullElse(E value, E otherwise);
}
interface Reference<T> { T get(); }
interface WeakReference<T> extends Reference<T> {}
interface SoftReference<T> extends Reference<T> {}
interface ThreadLocal<T> extends Reference<T> {}
interface AtomicReference<T> extends Reference<T> {
    T getAndSet(T value);
    T updateAndGet(UnaryOperator<T> change);
}

interface Iterable<T> {
    Iterator<T> iterator();
    void forEach(Consumer<T> visit);
}
interface Iterator<T> {
    T next();
    void forEachRemaining(Consumer<T> visit);
}
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface list<T> extends Iterable<T> { T[] clone(); } // an array

interface Collection<T> extends Iterable<T> {
    <E> Collection<E> of(E... items);
    <E> Collection<E> copyOf(Iterable<E> items);
    Stream<T> stream();
    Stream<T> parallelStream();
    T[] toArray(Object... into);
    boolean removeIf(Predicate<T> test);
}
interface SequencedCollection<T> extends Collection<T> {
    T getFirst();
    T getLast();
    T removeFirst();
    T removeLast();
    SequencedCollection<T> reversed();
}
interface List<T> extends SequencedCollection<T> {
    <E> List<E> of(E... items);
    <E> List<E> copyOf(Iterable<E> items);
    T get(int index);
    T remove(Object which);
    List<T> subList(int from, int to);
    ListIterator<T> listIterator(int... from);
    void sort(Comparator<T> order);
}
interface Set<T> extends Collection<T> {
    <E> Set<E> of(E... items);
    <E> Set<E> copyOf(Iterable<E> items);
}
interface SortedSet<T> extends Set<T> { T first(); T last(); }
interface NavigableSet<T> extends SortedSet<T> { T pollFirst(); T pollLast(); }
interface Queue<T> extends Collection<T> { T element(); T peek(); T poll(Object... timeout); T remove(); }
interface BlockingQueue<T> extends Queue<T> { T take(); }
interface Deque<T> extends Queue<T>, SequencedCollection<T> {
    T pop();
    T peekFirst();
    T peekLast();
    T pollFirst();
    T pollLast();
    Iterator<T> descendingIterator();
}
class ArrayList<T> implements List<T> { ArrayList(Iterable<T> items) {} }
class LinkedList<T> implements List<T>, Deque<T> { LinkedList(Iterable<T> items) {} }
class HashSet<T> implements Set<T> { HashSet(Iterable<T> items) {} }
class LinkedHashSet<T> implements Set<T> { LinkedHashSet(Iterable<T> items) {} }
interface AbstractList<T> extends List<T> {}
interface CopyOnWriteArrayList<T> extends List<T> {}
interface Vector<T> extends List<T> {}
interface Stack<T> extends List<T> { T peek(); T pop(); }
interface EnumSet<T> extends Set<T> {}
interface TreeSet<T> extends NavigableSet<T> {}
interface ConcurrentSkipListSet<T> extends NavigableSet<T> {}
interface ArrayDeque<T> extends Deque<T> {}
interface ConcurrentLinkedDeque<T> extends Deque<T> {}
interface PriorityQueue<T> extends Queue<T> {}
interface ConcurrentLinkedQueue<T> extends Queue<T> {}
interface ArrayBlockingQueue<T> extends BlockingQueue<T> {}
interface LinkedBlockingQueue<T> extends BlockingQueue<T> {}

interface Entry<K, V> { K getKey(); V getValue(); }
interface Map<K, V> {
    V get(Object key);
    V getOrDefault(Object key, V otherwise);
    V put(K key, V value);
    V putIfAbsent(K key, V value);
    V remove(Object key);
    V compute(K key, BiFunction<K, V, V> change);
    V computeIfAbsent(K key, Function<K, V> make);
    V computeIfPresent(K key, BiFunction<K, V, V> change);
    V merge(K key, V value, BinaryOperator<V> join);
    Set<K> keySet();
    Collection<V> values();
    Set<Entry<K, V>> entrySet();
    void forEach(BiConsumer<K, V> visit);
}
interface HashMap<K, V> extends Map<K, V> {}
interface LinkedHashMap<K, V> extends Map<K, V> {}
interface IdentityHashMap<K, V> extends Map<K, V> {}
interface WeakHashMap<K, V> extends Map<K, V> {}
interface EnumMap<K, V> extends Map<K, V> {}
interface Hashtable<K, V> extends Map<K, V> {}
interface ConcurrentMap<K, V> extends Map<K, V> {}
interface ConcurrentHashMap<K, V> extends ConcurrentMap<K, V> {}
interface SortedMap<K, V> extends Map<K, V> { Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); }
interface NavigableMap<K, V> extends SortedMap<K, V> {}
interface TreeMap<K, V> extends NavigableMap<K, V> {}

interface Arrays {
    <E> List<E> asList(E... items);
    <E> E[] copyOf(E[] items, int length);
    <E> Stream<E> stream(E[] items);
}
interface Collections {
    <E> List<E> singletonList(E item);
    <E> List<E> unmodifiableList(Iterable<E> items);
    <E> Set<E> unmodifiableSet(Iterable<E> items);
    <E> Collection<E> unmodifiableCollection(Iterable<E> items);
    <M> M unmodifiableMap(M map);
}

interface Stream<T> {
    <E> Stream<E> of(E... items);
    Stream<T> filter(Predicate<T> test);
    Stream<T> takeWhile(Predicate<T> test);
    Stream<T> dropWhile(Predicate<T> test);
    Stream<T> peek(Consumer<T> visit);
    Stream<T> sorted(Comparator<T>... order);
    Stream<T> distinct();
    Stream<T> skip(long count);
    Stream<T> limit(long count);
    <R> Stream<R> map(Function<T, R> change);
    <R> Stream<R> flatMap(Function<T, Stream<R>> change);
    IntStream mapToInt(ToIntFunction<T> change);
    LongStream mapToLong(ToLongFunction<T> change);
    void forEach(Consumer<T> visit);
    boolean anyMatch(Predicate<T> test);
    boolean allMatch(Predicate<T> test);
    boolean noneMatch(Predicate<T> test);
    Optional<T> findFirst();
    Optional<T> findAny();
    Optional<T> min(Comparator<T> order);
    Optional<T> max(Comparator<T> order);
    Optional<T> reduce(BinaryOperator<T> join);
    Iterator<T> iterator();
    List<T> collect(Object collector); // as most collectors give
    List<T> toList();
    T[] toArray(Object... make);
}

interface Optional<T> {
    <E> Optional<E> of(E value);
    <E> Optional<E> ofNullable(E value);
    T get();
    T orElse(T otherwise);
    T orElseGet(Supplier<T> otherwise);
    T orElseThrow(Object... error);
    Optional<T> or(Object otherwise);
    Optional<T> filter(Predicate<T> test);
    <R> Optional<R> map(Function<T, R> change);
    <R> Optional<R> flatMap(Function<T, Optional<R>> change);
    void ifPresent(Consumer<T> visit);
    void ifPresentOrElse(Consumer<T> visit, Runnable otherwise);
    Stream<T> stream();
}

interface Future<T> { T get(Object... timeout); }
interface CompletionStage<T> {
    <R> CompletableFuture<R> thenApply(Function<T, R> change);
    <R> CompletableFuture<R> thenApplyAsync(Function<T, R> change, Executor... on);
    <R> CompletableFuture<R> thenCompose(Function<T, CompletionStage<R>> change);
    <R> CompletableFuture<R> thenComposeAsync(Function<T, CompletionStage<R>> change, Executor... on);
    <R> CompletableFuture<R> handle(BiFunction<T, Throwable, R> change);
    <R> CompletableFuture<R> handleAsync(BiFunction<T, Throwable, R> change, Executor... on);
    CompletableFuture<Void> thenAccept(Consumer<T> visit);
    CompletableFuture<Void> thenAcceptAsync(Consumer<T> visit, Executor... on);
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> visit);
    CompletableFuture<T> whenCompleteAsync(BiConsumer<T, Throwable> visit, Executor... on);
    CompletableFuture<T> exceptionally(Function<Throwable, T> recover);
    CompletableFuture<T> toCompletableFuture();
}
interface CompletableFuture<T> extends Future<T>, CompletionStage<T> {
    <E> CompletableFuture<E> completedFuture(E value);
    <E> CompletableFuture<E> supplyAsync(Supplier<E> make, Executor... on);
    T join();
    T getNow(T otherwise);
    CompletableFuture<T> copy();
}

// Guava's and Spring Data's, for when their sources are not installed
interface ImmutableList<T> extends List<T> {}
interface ImmutableSet<T> extends Set<T> {}
interface ImmutableMap<K, V> extends Map<K, V> {}
interface Page<T> extends Collection<T> { List<T> getContent(); <R> Page<R> map(Function<T, R> change); }
