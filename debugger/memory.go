package debugger

import (
	"errors"
	"fmt"
	"sync"
)

const (
	// pageSize divides WebAssembly's 64 KiB, so a page is wholly in or out of bounds.
	pageSize = 4 << 10
	// maxReadPages is how much one round trip fetches.
	maxReadPages = 1 << 10
	// maxCachedPages is the size at which a cache is emptied.
	maxCachedPages = 8 << 10
	// maxAddress is the greatest address that a JavaScript number holds exactly.
	maxAddress = 1 << 53
)

// PageCache serves small reads of a paused program's memory from few large ones.
type PageCache struct {
	// Fetch reads whole pages. It returns fewer bytes, and no error, where memory ends.
	Fetch func(address uint64, size int) ([]byte, error)

	mu      sync.Mutex
	pages   map[uint64][]byte // by number; nil for one out of bounds
	cleared int               // counts calls of Clear, so that a fetch which began before one is not stored
}

// ReadMemory fills buffer from address, or fails if any of it is out of bounds.
func (c *PageCache) ReadMemory(address uint64, buffer []byte) error {
	return c.read(address, buffer, c.Fetch)
}

// read holds no lock while it fetches, so a slow read delays no other.
func (c *PageCache) read(address uint64, buffer []byte, fetch func(uint64, int) ([]byte, error)) error {
	if address > maxAddress {
		return outOfBounds(address, len(buffer))
	}
	last := (address + uint64(len(buffer)) - 1) / pageSize
	for done := 0; done < len(buffer); {
		at := address + uint64(done)
		number := at / pageSize
		c.mu.Lock()
		data, known := c.pages[number]
		cleared := c.cleared
		c.mu.Unlock()
		if !known {
			count := int(min(last-number+1, maxReadPages))
			var err error
			if data, err = fetch(number*pageSize, count*pageSize); err != nil {
				return err
			}
			c.mu.Lock()
			if c.cleared == cleared {
				c.store(number, count, data)
			}
			c.mu.Unlock()
		}
		if len(data) < pageSize {
			return outOfBounds(address, len(buffer))
		}
		done += copy(buffer[done:], data[at%pageSize:])
	}
	return nil
}

// Clear forgets what was read, as is due after a write.
func (c *PageCache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pages = nil
	c.cleared++
}

// prefill keeps pages that came with another answer.
func (c *PageCache) prefill(address uint64, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store(address/pageSize, len(data)/pageSize, data)
}

func (c *PageCache) store(first uint64, count int, data []byte) {
	if c.pages == nil || len(c.pages)+count > maxCachedPages {
		c.pages = map[uint64][]byte{}
	}
	for i := range count {
		if len(data) < pageSize {
			// A short answer may be empty although its first pages exist, so only one page is known bad.
			if i > 0 || count == 1 {
				c.pages[first+uint64(i)] = nil
			}
			return
		}
		c.pages[first+uint64(i)], data = data[:pageSize], data[pageSize:]
	}
}

var errOutsideMemory = errors.New("outside memory")

func outOfBounds(address uint64, size int) error {
	if size == 1 {
		return fmt.Errorf("address %#x is %w", address, errOutsideMemory)
	}
	return fmt.Errorf("the %d bytes at %#x are %w", size, address, errOutsideMemory)
}
