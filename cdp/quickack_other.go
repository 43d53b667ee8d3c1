//go:build !linux && !js

package cdp

import "net"

// acknowledgeAtOnce does nothing here: TCP_QUICKACK is Linux's.
func acknowledgeAtOnce(conn net.Conn) net.Conn { return conn }
