package text

import (
	"encoding/csv"
	"os"
	"testing"

	"github.com/querist-al/querist/al/internal/testenv"
	"github.com/querist-al/querist/al/internal/vec"
)

func BenchmarkNews(b *testing.B) {
	f, err := os.Open(testenv.Shared(b, "suite", "text", "news.csv"))
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		b.Fatal(err)
	}
	var documents []string
	for _, row := range rows {
		documents = append(documents, row[0]+"\n"+row[1])
	}
	v := Learn(documents, MostTopics)
	b.Run("Learn", func(b *testing.B) {
		for b.Loop() {
			Learn(documents, MostTopics)
		}
	})
	b.Run("Topics", func(b *testing.B) {
		for topics := vec.New(len(documents), v.Width()); b.Loop(); {
			v.Topics(topics, documents)
		}
	})
	b.Run("Vectors", func(b *testing.B) {
		for b.Loop() {
			v.Vectors(documents)
		}
	})
}
