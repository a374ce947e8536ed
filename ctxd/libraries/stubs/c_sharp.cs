// What .NET's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.
// A method whose name ends in `Async` counts as the one without that ending.

interface Transparent<T> {}
interface Expression<T> : Transparent<T> {}
interface Nullable<T> : Transparent<T> {}

interface Func<R> {}
interface Task<T> {
    T Result { get; }
    T GetResult();
    Task<T> GetAwaiter();
    Task<T> ConfigureAwait();
    Task<E> FromResult<E>(E value);
    Task<R> Run<R>(Func<R> work);
}
interface ValueTask<T> : Task<T> {}
interface TaskCompletionSource<T> { Task<T> Task { get; } }
interface Lazy<T> { T Value { get; } }
interface ThreadLocal<T> : Lazy<T> {}
interface AsyncLocal<T> : Lazy<T> {}
interface WeakReference<T> { bool TryGetTarget(out T target); }
interface tuple<A, B> { A Item1 { get; } B Item2 { get; } }
interface Tuple<A, B> : tuple<A, B> {}
interface KeyValuePair<K, V> : tuple<K, V> { K Key { get; } V Value { get; } }

interface IEnumerable<T> {
    IEnumerator<T> GetEnumerator();
    T First(Func<T, bool> test);
    T FirstOrDefault(Func<T, bool> test);
    T Last(Func<T, bool> test);
    T LastOrDefault(Func<T, bool> test);
    T Single(Func<T, bool> test);
    T SingleOrDefault(Func<T, bool> test);
    T Find(Func<T, bool> test);
    T MinBy(Func<T, object> key);
    T MaxBy(Func<T, object> key);
    T ElementAt();
    IEnumerable<T> Where(Func<T, bool> test);
    IEnumerable<T> OrderBy(Func<T, object> key);
    IEnumerable<T> OrderByDescending(Func<T, object> key);
    IEnumerable<T> ThenBy(Func<T, object> key);
    IEnumerable<T> ThenByDescending(Func<T, object> key);
    IEnumerable<T> DistinctBy(Func<T, object> key);
    IEnumerable<T> Distinct();
    IEnumerable<T> Skip();
    IEnumerable<T> Take();
    IEnumerable<T> Concat();
    IEnumerable<T> Union();
    IEnumerable<T> Except();
    IEnumerable<T> Append();
    IEnumerable<T> Reverse();
    IEnumerable<T> AsEnumerable();
    IEnumerable<T> ConfigureAwait();
    IQueryable<T> AsQueryable();
    List<T> ToList();
    T[] ToArray();
    HashSet<T> ToHashSet();
    Span<T> AsSpan();
    IEnumerable<R> Select<R>(Func<T, R> change);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> change);
    IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key);
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key);
    Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value);
}
interface IEnumerator<T> { T Current { get; } }
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface IReadOnlyCollection<T> : IEnumerable<T> {}
interface IReadOnlyList<T> : IReadOnlyCollection<T> {}
interface ICollection<T> : IEnumerable<T> {}
interface IList<T> : ICollection<T> {}
interface List<T> : IList<T>, IReadOnlyList<T> { List<R> ConvertAll<R>(Func<T, R> change); }
interface list<T> : IList<T>, IReadOnlyList<T>, Span<T> {} // an array
interface Span<T> : ReadOnlySpan<T> {}
interface ISet<T> : ICollection<T> {}
interface HashSet<T> : ISet<T>, IReadOnlyCollection<T> {}
interface Stack<T> : IReadOnlyCollection<T> { T Pop(); T Peek(); bool TryPop(out T item); bool TryPeek(out T item); }
interface Queue<T> : IReadOnlyCollection<T> { T Dequeue(); T Peek(); bool TryDequeue(out T item); bool TryPeek(out T item); }
interface ConcurrentStack<T> : Stack<T> {}
interface ConcurrentQueue<T> : Queue<T> {}
interface ConcurrentBag<T> : IReadOnlyCollection<T> { bool TryTake(out T item); }

interface IReadOnlyDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> {
    ICollection<K> Keys { get; }
    ICollection<V> Values { get; }
    V GetValueOrDefault();
    bool TryGetValue(K key, out V value);
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V> { bool Remove(K key, out V value); }
interface Dictionary<K, V> : IDictionary<K, V> {}
interface SortedDictionary<K, V> : IDictionary<K, V> {}
interface ImmutableDictionary<K, V> : IDictionary<K, V> {}
interface FrozenDictionary<K, V> : IDictionary<K, V> {}
interface ConditionalWeakTable<K, V> : IDictionary<K, V> {}
interface ConcurrentDictionary<K, V> : IDictionary<K, V> {
    V GetOrAdd(K key, Func<K, V> make);
    bool TryRemove(K key, out V value);
}

// Those of Entity Framework, options and Moq
interface IQueryable<T> : IEnumerable<T> {
    IQueryable<T> Where(Func<T, bool> test);
    IQueryable<T> Include(Func<T, object> related);
    IQueryable<T> AsNoTracking();
}
interface DbSet<T> : IQueryable<T> {}
interface IDbContextFactory<T> { T CreateDbContext(); }
interface IOptions<T> { T Value { get; } }
interface IOptionsSnapshot<T> : IOptions<T> {}
interface IOptionsMonitor<T> { T CurrentValue { get; } }
interface ActionResult<T> { T Value { get; } }
interface Mock<T> { T Object { get; } }

// Methods that are given the type of their result: those of services, serializers and tests
interface ByTypeArgument {
    IEnumerable<E> OfType<E>();
    IEnumerable<E> Cast<E>();
    IEnumerable<E> Empty<E>();
    IEnumerable<E> GetServices<E>();
    IEnumerable<E> GetCustomAttributes<E>();
    DbSet<E> Set<E>();
    E Get<E>();
    E GetValue<E>();
    E GetService<E>();
    E GetRequiredService<E>();
    E GetKeyedService<E>();
    E GetRequiredKeyedService<E>();
    E GetCustomAttribute<E>();
    E GetComponent<E>();
    E GetFromJson<E>();
    E ReadFromJson<E>();
    E Deserialize<E>();
    E DeserializeObject<E>();
    E Parse<E>();
    E Create<E>();
    E CreateInstance<E>();
    E Resolve<E>();
    E For<E>();
    E Of<E>();
    E IsType<E>();
}
