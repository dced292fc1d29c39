package vec

import (
	"slices"
	"testing"
)

func TestMarshalKeepsAnyView(t *testing.T) {
	data, _ := Wrap([]float64{1, 2, 3, 4, 5, 6}, 2, 3).Slice(0, 2, 1, 3).T().MarshalBinary()
	var m Mat
	if err := m.UnmarshalBinary(data); err != nil || !m.Is(2, 2) || !slices.Equal(m.data, []float64{2, 5, 3, 6}) {
		t.Errorf("got %v, %v", m, err)
	}
	for _, damaged := range [][]byte{nil, data[:len(data)-8], data[:len(data)-1], {0, 0, 0, 0, 255, 255, 255, 255}} {
		if m.UnmarshalBinary(damaged) == nil {
			t.Errorf("%v was accepted", damaged)
		}
	}
}
