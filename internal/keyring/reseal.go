package keyring

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

const (
	// stride is how many of a table's pages one query of Reseal reads, whatever it finds there.
	stride = 32
	// A transaction of Reseal takes values until it has this many bytes of them.
	batchBytes = 4 << 20
	// passes gives a row that was locked, or moved behind the reader, some more chances.
	passes = 3
)

// Column is a column that holds sealed values.
type Column struct {
	table, name, fields string
	// context returns where to scan a row's fields to, and a function for the context that they then give.
	context func() (target any, context func() string)
}

// SealedIn describes a column. fields lists the columns that its context is made from, in the order of Row's fields.
func SealedIn[Row any](table, name, fields string, context func(Row) string) Column {
	return Column{table, name, fields, func() (any, func() string) {
		row := new(Row)
		return row, func() string { return context(*row) }
	}}
}

// outdated is true of a value whose key's id is below $1.
func (c Column) outdated() string {
	return fmt.Sprintf(`substring(%[1]s FOR 1) = '\x%02[2]x' AND substring(%[1]s FROM 2 FOR 4) < $1`, c.name, format)
}

// Resealed counts the values that [Keyring.Reseal] moved to the newest key, and those that it could not.
type Resealed struct{ Done, Left int }

// Reseal seals anew the values that an older key sealed. It never waits for a row, so servers can go on beside it.
func (k *Keyring) Reseal(ctx context.Context, columns []Column) (total Resealed, err error) {
	newest := binary.BigEndian.AppendUint32(nil, k.keys().newest)
	for _, c := range columns {
		var left int
		for pass := 0; ; pass++ {
			var pages uint32
			err := k.pool.QueryRow(ctx, `
				SELECT count(*), pg_relation_size($2::text) / current_setting('block_size')::int FROM `+c.table+` WHERE `+c.outdated(),
				newest, c.table).Scan(&left, &pages)
			if err != nil {
				return total, fmt.Errorf("count the old values in %s: %w", c.table, err)
			} else if left == 0 || pass == passes {
				break
			}
			for at := (pgtype.TID{Valid: true}); at.BlockNumber < pages; {
				var done int
				if at, done, err = k.resealAfter(ctx, c, newest, at); err != nil {
					return total, fmt.Errorf("reseal %s.%s: %w", c.table, c.name, err)
				}
				total.Done += done
			}
		}
		total.Left += left
	}
	return total, nil
}

// resealAfter does one batch of the rows that lie after a place in the table, and returns the place that it reached.
func (k *Keyring) resealAfter(ctx context.Context, c Column, newest []byte, after pgtype.TID) (reached pgtype.TID, done int, err error) {
	reached = pgtype.TID{BlockNumber: after.BlockNumber + stride, Valid: true}
	err = pgx.BeginFunc(ctx, k.pool, func(tx pgx.Tx) error {
		// Only the sizes are read at first, since one value can be as large as a state.
		rows, _ := tx.Query(ctx, `SELECT ctid, octet_length(`+c.name+`) FROM `+c.table+` WHERE ctid > $2 AND ctid < $3 AND `+c.outdated()+` ORDER BY ctid`,
			newest, after, reached)
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
			Place pgtype.TID
			Size  int
		}])
		if err != nil || len(found) == 0 {
			return err
		}
		var (
			places []pgtype.TID
			size   int
		)
		for _, row := range found {
			places = append(places, row.Place)
			if size += row.Size; size >= batchBytes {
				reached = row.Place
				break
			}
		}
		done, err = k.resealAt(ctx, tx, c, newest, places)
		return err
	})
	return reached, done, err
}

func (k *Keyring) resealAt(ctx context.Context, tx pgx.Tx, c Column, newest []byte, places []pgtype.TID) (int, error) {
	var (
		place   pgtype.TID
		sealed  []byte
		updates pgx.Batch
	)
	fields, sealedAs := c.context()
	rows, _ := tx.Query(ctx, `
		SELECT ctid, `+c.name+`, ROW(`+c.fields+`) FROM `+c.table+` WHERE ctid = ANY($2) AND `+c.outdated()+` FOR NO KEY UPDATE SKIP LOCKED`, newest, places)
	_, err := pgx.ForEachRow(rows, []any{&place, &sealed, fields}, func() error {
		// One that does not open is left as it is, and counted.
		if plain, err := k.Unseal(sealed, sealedAs()); err == nil {
			updates.Queue(`UPDATE `+c.table+` SET `+c.name+` = $2 WHERE ctid = $1`, place, k.Seal(plain, sealedAs()))
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return updates.Len(), tx.SendBatch(ctx, &updates).Close()
}
