package density

import (
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/querist-al/querist/al/internal/codec"
	"github.com/querist-al/querist/al/report"
)

// These names are part of the model file's format. So are the field names of
// coverageRatio and twoSampleRatio, and of all that they hold.
func init() {
	gob.RegisterName("querist.CoverageRatio", (*PoolRatio)(nil))
	gob.RegisterName("querist.TwoSampleRatio", (*fitted)(nil))
	gob.RegisterName("querist.FuncRatio", Func(nil)) // never stored, but gob must know it to give its error
}

// MarshalBinary returns what SourceOverTarget needs: the pool's axes, the labelled
// rows' coordinates on them, and the ratio's scale and limits.
func (r *PoolRatio) MarshalBinary() ([]byte, error) { return codec.Marshal(r.ratio) }

// UnmarshalBinary is the inverse of [PoolRatio.MarshalBinary]. The result has no
// pool, so no row may be passed to At, Rows or LogDensity.
func (r *PoolRatio) UnmarshalBinary(data []byte) error {
	var decoded PoolRatio
	if err := unmarshal(data, &decoded.ratio); err != nil {
		return err
	}
	*r = decoded
	return nil
}

// MarshalBinary returns what SourceOverTarget needs.
func (r *fitted) MarshalBinary() ([]byte, error) { return codec.Marshal(r.ratio) }

// UnmarshalBinary is the inverse of MarshalBinary.
func (r *fitted) UnmarshalBinary(data []byte) error {
	var decoded fitted
	if err := unmarshal(data, &decoded.ratio); err != nil {
		return err
	}
	*r = decoded
	return nil
}

// MarshalBinary always returns an error, since a function cannot be saved.
func (Func) MarshalBinary() ([]byte, error) {
	return nil, errors.New("a density ratio given as a function cannot be saved, because a model file holds no code: " +
		"use an estimator such as density.Classifier{}")
}

func unmarshal(data []byte, ratio codec.Decoded) error {
	if err := codec.Unmarshal(data, ratio); err != nil {
		return fmt.Errorf("the density ratio is damaged: %w", err)
	}
	return nil
}

// decodedReport stands in for a report on the rows of the fit, which are not saved.
func decodedReport() report.Report {
	var r report.Report
	r.Say("A saved density ratio, without the rows that it was fitted on.")
	return r
}
