//go:build ignore

// The built-in and standard types that carry the project's types through to a member access.
// Standard packages share this one space: `slices.Values` and `maps.Values` are one function.
package builtin

// `range` yields _first and _second; indexing and receiving yield _second.
type _Items[K, V any] struct {
	_first  K
	_second V
}

type _Slice[T any] struct{ _Items[int, T] }
type _Map[K, V any] struct{ _Items[K, V] }
type _Channel[T any] struct{ _Items[T, T] }

type error interface{ Error() string }

func append[S any](items S, more ...any) S
func min[T any](first T, others ...T) T
func max[T any](first T, others ...T) T

// iter

type Seq[V any] func(yield func(V) bool)
type Seq2[K, V any] func(yield func(K, V) bool)

func Pull[V any](items Seq[V]) (func() (V, bool), func())
func Pull2[K, V any](items Seq2[K, V]) (func() (K, V, bool), func())

// slices, maps and cmp

func All[K, V any](items _Items[K, V]) Seq2[K, V]
func Backward[V any](items []V) Seq2[int, V]
func Keys[K, V any](items _Items[K, V]) Seq[K]
func Values[K, V any](items _Items[K, V]) Seq[V]
func Chunk[S any](items S, size int) Seq[S]
func Collect[V any](items Seq[V]) []V
func Sorted[V any](items Seq[V]) []V
func SortedFunc[V any](items Seq[V], order any) []V
func SortedStableFunc[V any](items Seq[V], order any) []V
func MinFunc[V any](items []V, order any) V
func MaxFunc[V any](items []V, order any) V
func AppendSeq[S any](items S, more any) S
func Clip[S any](items S) S
func Clone[S any](items S) S
func Compact[S any](items S) S
func CompactFunc[S any](items S, equal any) S
func Concat[S any](items ...S) S
func Delete[S any](items S, from, to int) S
func DeleteFunc[S any](items S, matches any) S
func Grow[S any](items S, room int) S
func Insert[S any](items S, at int, more ...any) S
func Replace[S any](items S, from, to int, more ...any) S
func Or[T any](options ...T) T

// sync and sync/atomic

type Pointer[T any] interface {
	Load() *T
	Swap(next *T) *T
}

func OnceValue[T any](compute func() T) func() T
func OnceValues[T any](compute func() T) func() T
