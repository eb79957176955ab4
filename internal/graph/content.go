package graph

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/google/uuid"

	"stategraph/internal/postgres"
	"stategraph/internal/tfstate"
)

// maxCopy bounds a masked copy, which as jsonb can be several times its text. The file's own part is kept whole.
const maxCopy = 16 << 20

// tooLarge stands for a copy past maxCopy.
const tooLarge = `{"(too large)": true}`

// content is a state file as rows.
type content struct {
	lineage, terraformVersion string
	serial                    int64
	// header is the JSON of a [header], or nil if the state cannot be exported.
	header []byte
	// digest is the same for files that differ only in layout.
	digest []byte

	resources, instances, outputs []row
	secrets                       []string
}

// header is what a version needs, besides its rows, to become a file again.
type header struct {
	File  string        `json:"file"`
	Order tfstate.Order `json:"order,omitempty"`
}

// id is a row's. As a plain array it is sent to PostgreSQL without a detour through text.
type id = [16]byte

// digest is a hash of a row's part of the file, and then one of the columns that are made from it.
type digest [32]byte

func (d digest) samePart(other digest) bool { return bytes.Equal(d[:16], other[:16]) }

// row is a resource, an instance or an output.
type row struct {
	id     id
	digest digest
	// part is the JSON to encrypt.
	part string
	// columns are those that its table names.
	columns []any
	// edges are a resource's.
	edges []edge
}

type edge struct {
	target id
	direct bool
}

// rowID hashes what names a row within its state. A resource's id is also the target of edges that name it in full.
func rowID(state uuid.UUID, kind byte, name string) id {
	sum := sha256.Sum256(append(append(state[:], kind), name...))
	// A state's rows stay together in the indexes, so that a load touches few of their pages.
	copy(sum[:3], state[:])
	sum[6], sum[8] = sum[6]&0x0f|0x80, sum[8]&0x3f|0x80 // a UUID of version 8
	return id(sum[:16])
}

func resourceID(state uuid.UUID, address string) id { return rowID(state, 'r', address) }

func instanceID(state uuid.UUID, address, deposed string) id {
	return rowID(state, 'i', address+" "+deposed)
}

func outputID(state uuid.UUID, name string) id { return rowID(state, 'o', name) }

func (s *Store) mac(st State) hash.Hash { return s.Keys.MAC("state " + st.ID.String()) }

// builder makes one file's rows.
type builder struct {
	state  State
	masker *tfstate.Masker
	reads  map[*tfstate.Instance]remoteRead
	mac    hash.Hash
}

func (s *Store) newContent(st State, f *tfstate.File, reads map[*tfstate.Instance]remoteRead, earlier []string) (*content, error) {
	c := &content{lineage: f.Lineage, terraformVersion: postgres.Text(f.TerraformVersion), serial: f.Serial}
	var resources sync.WaitGroup
	resources.Go(func() {
		b := builder{state: st, mac: s.mac(st)}
		for n, edges := range f.Edges() {
			c.resources = append(c.resources, b.resource(&f.Resources[n], edges))
		}
	})
	b := builder{state: st, mac: s.mac(st), reads: reads}
	b.masker = tfstate.NewMasker(f, tfstate.Hints{
		Earlier: earlier, Remote: func(i *tfstate.Instance, v tfstate.Value) tfstate.Verdict { return reads[i].verdicts[v.Name] },
	})
	for n := range f.Resources {
		for k := range f.Resources[n].Instances {
			c.instances = append(c.instances, b.instance(&f.Resources[n], &f.Resources[n].Instances[k]))
		}
	}
	for _, o := range f.Outputs {
		c.outputs = append(c.outputs, b.output(o, s.fingerprint(st.tenant, o.Value())))
	}
	c.secrets = b.masker.Secrets()
	resources.Wait()

	head, err := json.Marshal(header{File: f.JSON, Order: f.Order()})
	if err != nil {
		return nil, err
	}
	if c.digest = versionDigest(b.mac, head, c.resources, c.instances, c.outputs); !st.Mirror {
		c.header = head
	}
	return c, nil
}

// versionDigest hashes a whole file. It leaves the rows sorted by id, in which order they also load faster.
func versionDigest(mac hash.Hash, header []byte, tables ...[]row) []byte {
	mac.Reset()
	mac.Write(header)
	for _, rows := range tables {
		slices.SortFunc(rows, func(a, b row) int { return bytes.Compare(a.id[:], b.id[:]) })
		for _, r := range rows {
			mac.Write(r.id[:])
			mac.Write(r.digest[:16])
		}
	}
	return mac.Sum(nil)
}

// row hashes a part, and what has been made from it.
func (b builder) row(rowID id, part string, made []byte, columns ...any) row {
	r := row{id: rowID, part: part, columns: columns}
	b.mac.Reset()
	_, _ = io.WriteString(b.mac, part) // A hash never fails.
	copy(r.digest[:16], b.mac.Sum(nil))
	b.mac.Write(made)
	copy(r.digest[16:], b.mac.Sum(nil))
	return r
}

func (b builder) resource(r *tfstate.Resource, dependencies []tfstate.Edge) row {
	var (
		answersTo []id
		edges     []edge
		made      []byte
	)
	for _, target := range r.AnswersTo() {
		answersTo = append(answersTo, resourceID(b.state.ID, target))
	}
	for _, e := range dependencies {
		edges = append(edges, edge{target: resourceID(b.state.ID, e.Target), direct: e.Direct})
		made = strconv.AppendBool(append(append(made, e.Target...), ' '), e.Direct)
	}
	address := r.Address()
	resource := b.row(resourceID(b.state.ID, address), r.JSON, made, address, r.Module, r.Mode, r.Type, r.Name, postgres.Text(r.Provider), answersTo)
	resource.edges = edges
	return resource
}

func (b builder) instance(r *tfstate.Resource, i *tfstate.Instance) row {
	attributes, read := bounded(b.masker.Attributes(r, i)), b.reads[i]
	made := attributes
	if read.location != nil || read.outputs != nil {
		made = fmt.Appendf(slices.Clone(made), "%v %v", read.location, read.outputs)
	}
	address := r.Address()
	return b.row(instanceID(b.state.ID, address+i.Suffix(), i.Deposed), i.JSON, made,
		resourceID(b.state.ID, address), address+i.Suffix(), address, i.StorableKey(), postgres.Text(i.Deposed), i.Tainted, attributes, read.location, read.outputs)
}

func (b builder) output(o tfstate.Output, shown *id) row {
	value := bounded(b.masker.Output(o))
	if bytes.Contains(value, []byte(tfstate.Placeholder)) || string(value) == tooLarge {
		shown = nil
	}
	return b.row(outputID(b.state.ID, o.Name), o.JSON, value, o.Name, o.Sensitive, value, shown)
}

func bounded(copied []byte) []byte {
	if len(copied) > maxCopy {
		return []byte(tooLarge)
	}
	return copied
}
