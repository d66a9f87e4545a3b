// Package nettrace reads the files that .NET's EventPipe writes, in versions 4 and 5
// of the format. The specification is NetTraceFormat_v5.md in microsoft/perfview.
//
// A file is a header and then blocks, which hold events or say what kinds of event
// there are. The events of one thread are in order, but those of two are not.
package nettrace

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	magic = "Nettrace\x14\x00\x00\x00!FastSerialization.1"
	// endOfFile stands where the next object's first tag would.
	endOfFile = 1
	// The runtime writes blocks of 100 KB.
	maxBlock = 16 << 20
)

// Event is one event. Its payload is valid only until the next is read.
type Event struct {
	Provider string
	ID       uint32
	Thread   uint64
	Time     time.Duration // since the trace began
	Payload  Fields
}

// Summary is what a file says of itself.
type Summary struct {
	Processors int
	// Whole says that the runtime closed the file, and dropped no event.
	Whole bool
}

type reader struct {
	in     *bufio.Reader
	offset int
	buffer []byte
	err    error

	summary               Summary
	start, ticksPerSecond uint64
	kinds                 map[uint64]Event
	// Each thread numbers its events, even those for which there was no room.
	numbered map[uint64]uint32
	events   uint64
}

// Read visits a file's events. A file that ends early is no error, since a
// process that crashes leaves one.
func Read(in io.Reader, visit func(Event)) (Summary, error) {
	r := &reader{in: bufio.NewReader(in), kinds: map[uint64]Event{}, numbered: map[uint64]uint32{}}
	if start := r.take(len(magic)); r.err == nil && string(start.rest) != magic {
		return Summary{}, errors.New("it is not a trace of version 4 or 5")
	}
	for tag := r.take(1); r.err == nil && tag.Byte() != endOfFile; tag = r.take(1) {
		r.readObject(visit)
	}
	if errors.Is(r.err, io.EOF) || errors.Is(r.err, io.ErrUnexpectedEOF) {
		return r.summary, nil
	}
	var written uint64
	for _, last := range r.numbered {
		written += uint64(last)
	}
	r.summary.Whole = r.err == nil && r.events >= written
	return r.summary, r.err
}

// take reads the next bytes. After an error it returns none.
func (r *reader) take(n int) *Fields {
	if r.err == nil && (n < 0 || n > maxBlock) {
		r.err = fmt.Errorf("it has a part of %d bytes at offset %d", n, r.offset)
	}
	if r.err != nil {
		return &Fields{}
	}
	if n > len(r.buffer) {
		r.buffer = make([]byte, n)
	}
	if _, r.err = io.ReadFull(r.in, r.buffer[:n]); r.err != nil {
		return &Fields{}
	}
	r.offset += n
	return &Fields{rest: r.buffer[:n]}
}

func (r *reader) readObject(visit func(Event)) {
	r.take(2 + 4 + 4) // two tags and two versions
	name := string(r.take(int(r.take(4).Uint32())).rest)
	r.take(1)
	if name == "Trace" {
		header := r.take(48).Skip(16) // the date
		r.start, r.ticksPerSecond = header.Uint64(), header.Uint64()
		r.summary.Processors = int(header.Skip(4 + 4).Uint32()) // the pointer size and the process
	} else {
		size := int(r.take(4).Uint32())
		r.take(-r.offset & 3)
		r.readBlock(name, r.take(size), visit)
	}
	r.take(1)
}

func (r *reader) readBlock(name string, block *Fields, visit func(Event)) {
	switch name {
	case "MetadataBlock":
		eachEvent(block, func(_ header, payload Fields) {
			id := uint64(payload.Uint32())
			r.kinds[id] = Event{Provider: payload.Text(), ID: payload.Uint32()}
		})
	case "EventBlock":
		eachEvent(block, func(h header, payload Fields) {
			r.events++
			r.numbered[h.writer] = max(r.numbered[h.writer], h.number)
			event := r.kinds[h.kind]
			event.Thread, event.Payload = h.thread, payload
			event.Time = time.Duration(float64(int64(h.ticks-r.start)) / float64(r.ticksPerSecond) * float64(time.Second))
			visit(event)
		})
	case "SPBlock":
		for threads := block.Skip(8).Uint32(); threads > 0 && !block.short; threads-- {
			writer := block.Uint64()
			r.numbered[writer] = max(r.numbered[writer], block.Uint32())
		}
	}
	if block.short && r.err == nil {
		r.err = fmt.Errorf("its %s before offset %d is malformed", name, r.offset)
	}
}

// header is an event's header. Each gives only what differs from the one before it.
type header struct {
	kind, writer, thread, ticks, size uint64
	number                            uint32
}

// The bits that say which fields a header gives.
const (
	hasKind = 1 << iota
	hasWriter
	hasThread
	hasStack
	hasActivity
	hasRelatedActivity
	_
	hasSize
)

func eachEvent(block *Fields, visit func(header, Fields)) {
	const guidSize = 16
	block.Skip(int(block.Uint16()) - 2)
	for h := (header{}); len(block.rest) > 0; {
		has := block.Byte()
		if has&hasKind != 0 {
			h.kind = block.varint()
		}
		if has&hasWriter != 0 {
			h.number += uint32(block.varint())
			h.writer = block.varint()
			block.varint() // the processor
		}
		h.number++
		if has&hasThread != 0 {
			h.thread = block.varint()
		}
		if has&hasStack != 0 {
			block.varint()
		}
		h.ticks += block.varint()
		if has&hasActivity != 0 {
			block.Skip(guidSize)
		}
		if has&hasRelatedActivity != 0 {
			block.Skip(guidSize)
		}
		if has&hasSize != 0 {
			h.size = block.varint()
		}
		if payload := block.next(int(h.size)); !block.short {
			visit(h, Fields{rest: payload})
		}
	}
}
