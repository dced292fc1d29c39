package learner

import (
	"encoding"
	"errors"
	"testing"

	"github.com/querist-al/querist/al/internal/codec"
)

func TestAModelWithinAModelIsRefusedBeforeItIsDecoded(t *testing.T) {
	type nest struct{ Scale, Ratio any }
	for _, c := range []struct {
		outer encoding.BinaryUnmarshaler
		holds nest
	}{
		{new(RatioModel), nest{Scale: new(RatioModel)}},
		{new(robustModel), nest{Ratio: new(robustModel)}},
	} {
		data, err := codec.Marshal(c.holds)
		if err != nil {
			t.Fatal(err)
		}
		if err := c.outer.UnmarshalBinary(data); !errors.Is(err, codec.ErrShape) {
			t.Errorf("%T: %v", c.outer, err)
		}
	}
}
