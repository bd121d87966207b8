package postgres

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// A packet is signals with the length before each field. NOTIFY takes text of under 8,000 bytes,
// so a packet travels in pieces: "format sender number index count base64".
const (
	packetFormat = "1"
	pieceBytes   = 5850
)

func encodePacket(sender string, number int64, signals []plugin.Signal) (pieces []string) {
	var packet []byte
	for _, signal := range signals {
		for _, field := range [][]byte{[]byte(signal.From), []byte(signal.Topic), signal.Data} {
			packet = append(binary.AppendUvarint(packet, uint64(len(field))), field...)
		}
	}
	count := (len(packet) + pieceBytes - 1) / pieceBytes
	for part := range slices.Chunk(packet, pieceBytes) {
		pieces = append(pieces, fmt.Sprintf("%s %s %d %d %d %s", packetFormat, sender, number, len(pieces), count, base64.StdEncoding.EncodeToString(part)))
	}
	return pieces
}

func decodePacket(packet []byte) (signals []plugin.Signal, ok bool) {
	for len(packet) > 0 {
		var fields [3][]byte
		for i := range fields {
			length, used := binary.Uvarint(packet)
			if used <= 0 || length > uint64(len(packet)-used) {
				return nil, false
			}
			end := used + int(length)
			fields[i], packet = packet[used:end:end], packet[end:]
		}
		signals = append(signals, plugin.Signal{From: string(fields[0]), Topic: string(fields[1]), Data: fields[2]})
	}
	return signals, true
}

// assembler puts pieces together. Those of two packets never mix, since each packet is one transaction.
type assembler struct {
	own string
	// last is the number of each sender's latest packet. One that was sent again is dropped by it.
	last   map[string]int64
	packet []byte
	pieces int
}

// accept returns the signals that a piece completes, or TopicMissed for a piece that makes no sense.
func (a *assembler) accept(piece string) []plugin.Signal {
	missed := []plugin.Signal{{Topic: plugin.TopicMissed}}
	fields := strings.Split(piece, " ")
	if len(fields) != 6 || fields[0] != packetFormat {
		return missed
	}
	sender, index, count := fields[1], fields[3], fields[4]
	number, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return missed
	} else if sender == a.own || number <= a.last[sender] {
		return nil
	}
	if index == "0" {
		a.packet, a.pieces = nil, 0
	}
	if a.packet, err = base64.StdEncoding.AppendDecode(a.packet, []byte(fields[5])); err != nil || index != strconv.Itoa(a.pieces) {
		a.packet, a.pieces = nil, 0
		return missed
	}
	if a.pieces++; count != strconv.Itoa(a.pieces) {
		return nil
	}
	signals, ok := decodePacket(a.packet)
	if a.packet, a.pieces, a.last[sender] = nil, 0, number; !ok {
		return missed
	}
	return signals
}
