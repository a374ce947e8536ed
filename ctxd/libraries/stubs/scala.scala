// What Scala's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.

def List[E](item: E): List[E]
def Seq[E](item: E): Seq[E]
def Vector[E](item: E): Vector[E]
def Set[E](item: E): Set[E]
def Array[E](item: E): Array[E]
def ListBuffer[E](item: E): ListBuffer[E]
def ArrayBuffer[E](item: E): ArrayBuffer[E]
def Map[K, V](entry: (K, V)): Map[K, V]
def Option[E](value: E): Option[E]
def Some[E](value: E): Some[E]
def Try[E](value: E): Try[E]
def Future[E](value: E): Future[E]

trait AnyValue[T] { def copy: T } // of a case class
trait tuple[A, B, C] {
  def _1: A
  def _2: B
  def _3: C
}

trait Iterable[T] {
  def foreach(visit: T => Unit): Unit
  def exists(test: T => Boolean): Boolean
  def forall(test: T => Boolean): Boolean
  def head: T
  def last: T
  def maxBy(key: T => Any): T
  def minBy(key: T => Any): T
  def headOption: Option[T]
  def lastOption: Option[T]
  def find(test: T => Boolean): Option[T]
  def filter(test: T => Boolean): Seq[T]
  def filterNot(test: T => Boolean): Seq[T]
  def withFilter(test: T => Boolean): Seq[T]
  def takeWhile(test: T => Boolean): Seq[T]
  def dropWhile(test: T => Boolean): Seq[T]
  def sortBy(key: T => Any): Seq[T]
  def sortWith(order: (T, T) => Boolean): Seq[T]
  def sorted: Seq[T]
  def tail: Seq[T]
  def init: Seq[T]
  def take: Seq[T]
  def drop: Seq[T]
  def reverse: Seq[T]
  def distinct: Seq[T]
  def ++ : Seq[T]
  def :+ : Seq[T]
  def +: : Seq[T]
  def :: : List[T]
  def toList: List[T]
  def toSeq: Seq[T]
  def toVector: Vector[T]
  def toSet: Set[T]
  def toArray: Array[T]
  def asScala: Seq[T]
  def iterator: Iterator[T]
  def zipWithIndex: Seq[(T, Int)]
  def map[R](change: T => R): Seq[R]
  def collect[R](change: T => R): Seq[R]
  def collectFirst[R](change: T => R): Option[R]
  def flatMap[R](change: T => Iterable[R]): Seq[R]
  def groupBy[K](key: T => K): Map[K, Seq[T]]
  def foldLeft[R](initial: R)(step: (R, T) => R): R
  def foldRight[R](initial: R)(step: (T, R) => R): R
}
trait Iterator[T] extends Iterable[T] { def next: T }
trait Set[T] extends Iterable[T] with IterableOnce[T]
trait Seq[T] extends Iterable[T] with IterableOnce[T] { def apply: T }
trait IndexedSeq[T] extends Seq[T]
trait List[T] extends Seq[T]
trait LazyList[T] extends Seq[T]
trait Vector[T] extends IndexedSeq[T]
trait Array[T] extends IndexedSeq[T]
trait Buffer[T] extends Seq[T]
trait ListBuffer[T] extends Buffer[T]
trait ArrayBuffer[T] extends Buffer[T]
trait list[T] extends Seq[T] // a repeated parameter
trait String extends Seq[Char] with CharSequence

trait Map[K, V] extends Iterable[(K, V)] {
  def apply: V
  def get: Option[V]
  def getOrElse: V
  def getOrElseUpdate: V
  def keys: Iterable[K]
  def values: Iterable[V]
  def filter(test: ((K, V)) => Boolean): Map[K, V]
  def ++ : Map[K, V]
  def asScala: Map[K, V]
}
trait HashMap[K, V] extends Map[K, V]
trait LinkedHashMap[K, V] extends Map[K, V]
trait ListMap[K, V] extends Map[K, V]
trait SortedMap[K, V] extends Map[K, V]
trait TreeMap[K, V] extends Map[K, V]

trait Option[T] extends Iterable[T] {
  def get: T
  def getOrElse: T
  def orNull: T
  def orElse: Option[T]
  def filter(test: T => Boolean): Option[T]
  def filterNot(test: T => Boolean): Option[T]
  def map[R](change: T => R): Option[R]
  def collect[R](change: T => R): Option[R]
  def flatMap[R](change: T => Iterable[R]): Option[R]
  def fold[R](otherwise: R)(change: T => R): R
}
trait Some[T] extends Option[T]
trait Try[T] extends Iterable[T] {
  def get: T
  def getOrElse: T
  def toOption: Option[T]
}
trait Either[L, T] extends Try[T]
trait Future[T] extends Iterable[T] {
  def map[R](change: T => R): Future[R]
  def flatMap[R](change: T => Iterable[R]): Future[R]
}
