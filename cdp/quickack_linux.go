package cdp

import (
	"net"
	"syscall"
)

// acknowledgeAtOnce turns off delayed acknowledgements. Node holds back a reply until the event before it
// is acknowledged, which otherwise stalls every evaluation for 44 ms.
func acknowledgeAtOnce(conn net.Conn) net.Conn {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return conn
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return conn
	}
	return quickConn{conn, raw}
}

type quickConn struct {
	net.Conn
	raw syscall.RawConn
}

// Read sets the option again each time, because the kernel keeps clearing it.
func (c quickConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	_ = c.raw.Control(func(fd uintptr) {
		_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1)
	})
	return n, err
}
