package nb

import (
	"os"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
)

// A kernel that is restarted may leave its cell's program running, with nobody to hear it.
func init() {
	if !gonbui.IsNotebook {
		return
	}
	kernel := os.Getppid()
	go func() {
		for os.Getppid() == kernel {
			time.Sleep(time.Second)
		}
		os.Exit(1)
	}()
}
