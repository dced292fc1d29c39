package learner

import (
	"encoding"
	"errors"
	"testing"

	"github.com/querist-al/querist/al/internal/codec"
	"github.com/querist-al/querist/al/internal/logit"
	"github.com/querist-al/querist/al/internal/vec"
)

func TestAModelWithinAModelIsRefusedBeforeItIsDecoded(t *testing.T) {
	type nest struct{ Scale, Ratio any }
	features := featureMap{Columns: 1} // the inner models are sound, so only their place is wrong
	linear := &LinearModel{features: features, solution: logit.Solution{Theta: vec.New(2, 2)}}
	for _, c := range []struct {
		outer encoding.BinaryUnmarshaler
		holds nest
	}{
		{new(RatioModel), nest{Scale: &RatioModel{LinearModel: linear}}},
		{new(robustModel), nest{Ratio: &robustModel{Features: features, Slopes: vec.New(1, 2)}}},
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
