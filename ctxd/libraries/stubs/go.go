// What Go's own types do with the types that they hold. See resolve/rules/stubs.py.
// It is never shown, so it has only what carries a type from one place to another.

package builtin

type Mapping[K, V any] interface{}
type dict[K, V any] interface{ Mapping[K, V] } // a map

// `sync/atomic`'s, for when the standard library is not installed
type Pointer[T any] interface {
	Load() T
	Swap(value T) T
}

func append[S any](slice S, more ...any) S
func make[T any](kind T, sizes ...int) T
func new[T any](kind T) T
