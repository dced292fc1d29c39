// Package memo keeps what is costly to build, for many goroutines.
package memo

import "sync"

// Cache is ready for use, and must not be copied. It is no sync.Map, since every
// notebook cell would compile the generic code of that anew.
type Cache struct {
	mu     sync.Mutex
	builds map[any]any
}

// Get returns what build returns, and calls it only once for each key. A build may get other keys.
func Get[K comparable, V any](c *Cache, key K, build func() (V, error)) (V, error) {
	c.mu.Lock()
	once, ok := c.builds[key]
	if !ok {
		if c.builds == nil {
			c.builds = map[any]any{}
		}
		once = sync.OnceValues(build)
		c.builds[key] = once
	}
	c.mu.Unlock()
	return once.(func() (V, error))()
}
