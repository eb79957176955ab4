package scratch

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// disk makes files, and links where a text begins with "-> ".
func disk(t *testing.T, files map[string]string) string {
	top := must.Get(filepath.EvalSymlinks(t.TempDir()))
	for name, text := range files {
		path := filepath.Join(top, name)
		must.Do(os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must.Do(os.Symlink(target, path))
		} else {
			must.Do(os.WriteFile(path, []byte(text), 0o751))
		}
	}
	return top
}

func skipped(_ string, entry fs.DirEntry) bool { return entry.Name() == "skipped" }

func TestACopyHasRealFilesWhereTheEngineWritesAndLinksElsewhere(t *testing.T) {
	top := disk(t, map[string]string{
		".git/HEAD": "", "scripts/x.sh": "x", "site/common.tf": "common", "lib/m/main.tf": "m", "lib/other/main.tf": "", "near/main.tf": "near",
		"modules": "-> lib", "envs/other/main.tf": "",
		"envs/app/main.tf": "main", "envs/app/common.tf": "-> ../../site/common.tf", "envs/app/near": "-> ../../near", "envs/app/self": "-> .",
		"envs/app/broken": "-> nowhere", "envs/app/deep/skipped/file": "",
	})
	slot := must.Get(must.Get(Open(filepath.Join(top, "envs/app/area"))).Claim("k", 0))
	must.Do(slot.Copy(Tree{Paths: []string{top + "/envs/app", top + "/modules/m", top + "/absent/file"}, Top: top, Skip: skipped}))

	var got []string
	must.Do(filepath.WalkDir(slot.Path(top), func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, slot.Path(top)+"/")
		if target, err := os.Readlink(path); err == nil {
			got = append(got, name+" -> "+strings.Replace(target, top, "TOP", 1))
		} else if !entry.IsDir() {
			got = append(got, name+" "+must.Get(entry.Info()).Mode().String())
		}
		return err
	}))
	verify.Equal(t, got, []string{
		"envs/app/common.tf -rwxr-x--x", "envs/app/main.tf -rwxr-x--x", "envs/app/near -> ../../near", "envs/app/self -> .",
		"envs/other -> TOP/envs/other", "lib/m/main.tf -rwxr-x--x", "lib/other -> TOP/lib/other", "modules -> lib", "near/main.tf -rwxr-x--x",
		"scripts -> TOP/scripts", "site -> TOP/site",
	})
	must.Do(slot.Release())
	verify.Equal(t, string(must.Get(os.ReadFile(top+"/scripts/x.sh"))), "x")
}

// giveUpRoot runs the rest of a test, which cannot be parallel, as nobody, since root reads everything.
func giveUpRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	// In two steps the saved ID stays root's, which is the way back.
	must.Do(syscall.Setreuid(nobody, 0))
	must.Do(syscall.Seteuid(nobody))
	t.Cleanup(func() {
		must.Do(syscall.Seteuid(0))
		must.Do(syscall.Setreuid(0, 0))
	})
}

func TestWhatCannotBeReadIsLinkedTo(t *testing.T) {
	giveUpRoot(t)
	top := disk(t, map[string]string{"closed": ""})
	must.Do(os.Chmod(top+"/closed", 0))
	slot := must.Get(must.Get(Open(t.TempDir())).Claim("k", 0))
	must.Do(slot.Copy(Tree{Paths: []string{top}, Top: top, Skip: skipped}))
	verify.Equal(t, must.Get(os.Readlink(slot.Path(top+"/closed"))), top+"/closed")
}

func TestACopyIsBounded(t *testing.T) {
	top := disk(t, map[string]string{"disk.img": ""})
	must.Do(os.Truncate(top+"/disk.img", maxBytes+1))
	err := must.Get(must.Get(Open(t.TempDir())).Claim("k", 0)).Copy(Tree{Paths: []string{top}, Top: top, Skip: skipped})
	if err == nil || !strings.Contains(err.Error(), "over 1024 MiB, reached at "+top+"/disk.img") {
		t.Errorf("got %v", err)
	}
}

func TestWhatAPlanWritesIsPutBackForItsApply(t *testing.T) {
	top := disk(t, map[string]string{"app/same": "same", "app/stale.zip": "old", "scripts/x.sh": "x"})
	area, app := must.Get(Open(t.TempDir())), top+"/app"
	copied := func() *Slot {
		slot := must.Get(area.Claim("k", 0))
		must.Do(slot.Copy(Tree{Paths: []string{app}, Top: top, Skip: skipped}))
		return slot
	}
	planned := copied()
	for _, name := range []string{"stale.zip", "out/new.zip", "skipped/file"} {
		path := planned.Path(filepath.Join(app, name))
		must.Do(os.MkdirAll(filepath.Dir(path), 0o755))
		must.Do(os.WriteFile(path, []byte("new"), 0o600))
		must.Do(os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
	}
	products := must.Get(planned.Products(app, skipped))
	verify.Equal(t, products, []Product{{"out/new.zip", 0o600, []byte("new")}, {"stale.zip", 0o751, []byte("new")}})

	applying := copied()
	must.Do(applying.Restore(app, products))
	verify.Equal(t, string(must.Get(os.ReadFile(applying.Path(app+"/stale.zip")))), "new")
	verify.Equal(t, applying.Restore(app, []Product{{Path: "../scripts/x.sh"}}) != nil, true)
	verify.Equal(t, string(must.Get(os.ReadFile(top+"/scripts/x.sh"))), "x")
}

func TestASlotIsReusedOnlyOnceItIsFree(t *testing.T) {
	area := must.Get(Open(t.TempDir()))
	first, second := must.Get(area.Claim("k", 0)), must.Get(area.Claim("k", 0))
	verify.Equal(t, []int{first.Number, second.Number, must.Get(area.Claim("other", 0)).Number}, []int{0, 1, 0})
	verify.Equal(t, must.Get(os.Stat(first.dir)).Mode().Perm(), 0o700)

	// A plan is killed.
	must.Do(os.WriteFile(filepath.Join(first.Temp(), "plan"), nil, 0o600))
	first.lock.Close()
	again := must.Get(area.Claim("k", 0))
	verify.Equal(t, []int{again.Number, len(must.Get(os.ReadDir(again.Temp())))}, []int{0, 0})
}

func TestTheSlotOfAKilledApplyStays(t *testing.T) {
	area := must.Get(Open(t.TempDir()))
	slot := must.Get(area.Claim("k", 0))
	must.Do(slot.Mark("work"))
	verify.Equal(t, area.Leftovers("k"), nil)

	engine := exec.Command("cat")
	input := must.Get(engine.StdinPipe())
	must.Do(engine.Start())
	slot.lock.Close()
	slot.mark.Close()
	left := Leftover{Dir: slot.dir, Running: true, Work: "work"}
	verify.Equal(t, area.Leftovers("k"), []Leftover{left})
	must.Do(left.Discard())

	input.Close()
	must.Do(engine.Wait())
	left.Running = false
	verify.Equal(t, must.Get(area.Claim("k", 0)).Number, 1)
	verify.Equal(t, area.Leftovers("k"), []Leftover{left})
	must.Do(left.Discard())
	verify.Equal(t, must.Get(area.Claim("k", 0)).Number, 0)
}

func TestAStateThatCannotBeMovedKeepsItsSlot(t *testing.T) {
	area := must.Get(Open(t.TempDir()))
	slot := must.Get(area.Claim("k", 0))
	must.Do(slot.Mark("work"))
	state := filepath.Join(slot.Temp(), "state")
	must.Do(os.WriteFile(state, nil, 0o600))
	must.Do(os.WriteFile(filepath.Join(area.dir, "undelivered"), nil, 0o600))

	_, err := slot.Keep(state)
	verify.Equal(t, err != nil, true)
	must.Do(slot.Release())
	must.Get(os.Stat(state))
	verify.Equal(t, len(area.Leftovers("k")), 1)
}
