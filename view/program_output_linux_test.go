package view

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestProgramOutputIsEscapedOnlyForATerminal(t *testing.T) {
	const output = "\x1b[2J\x89\xff\n"
	var piped strings.Builder
	if err := WriteProgramOutput(&piped, output); err != nil || piped.String() != output {
		t.Errorf("a pipe got %q (%v)", &piped, err)
	}

	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	if err != nil || unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0) != nil {
		t.Fatal("cannot make a terminal:", err)
	}
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	if err := WriteProgramOutput(terminal, output); err != nil {
		t.Fatal(err)
	}
	if shown, err := bufio.NewReader(screen).ReadString('\n'); shown != `\x1b[2J\x89\xff`+"\r\n" {
		t.Errorf("a terminal got %q (%v)", shown, err)
	}
}
