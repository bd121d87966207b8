package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

const token = "benchmark-token-5e0c7a91d3b8"

// config is valid for OpenClaw too.
const config = `{
  "gateway": {
    "mode": "local", "bind": "loopback",
    "auth": {"mode": "token", "token": "${GATEWAY_TOKEN}"},
    "http": {"endpoints": {"chatCompletions": {"enabled": true}}}
  },
  "update": {"checkOnStart": false},
  "skills": {"limits": {"maxCandidatesPerRoot": 20000, "maxSkillsLoadedPerSource": 20000}},
  "models": {"providers": {"local": {
    "baseUrl": "${MODEL_URL}", "apiKey": "${MODEL_KEY}", "api": "openai-completions",
    "models": [{"id": "quick", "name": "quick", "contextWindow": 200000}]
  }}},
  "agents": {"defaults": {"model": {"primary": "local/quick"}, "skipBootstrap": true}}
}
`

// project makes a home folder that holds a ~/.openclaw with some skills.
func (b *bench) project(skills int) (*gateway, error) {
	home, err := os.MkdirTemp(b.dir, "home-")
	if err != nil {
		return nil, err
	}
	g := &gateway{home: home, state: filepath.Join(home, ".openclaw"), model: b.model, env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GATEWAY_TOKEN=" + token, "MODEL_URL=" + b.model.URL + "/v1", "MODEL_KEY=benchmark-key-20c4e6",
		"OPENCLAW_NO_AUTO_UPDATE=1", "OPENCLAW_DISABLE_BONJOUR=1", "DO_NOT_TRACK=1",
	}}
	if err := writeFile(g.config(), config); err != nil {
		return nil, err
	}
	given, err := b.copySkills(g.skillsDir(), skills)
	for i := given; i < skills && err == nil; i++ {
		err = writeSkill(g.skillsDir(), i, "")
	}
	return g, err
}

// copySkills returns how many it took from the -skills folder.
func (b *bench) copySkills(to string, most int) (int, error) {
	if b.skills == "" {
		return 0, nil
	}
	entries, err := os.ReadDir(b.skills)
	copied := 0
	for _, entry := range entries {
		if entry.IsDir() && copied < most && err == nil {
			err = os.CopyFS(filepath.Join(to, entry.Name()), os.DirFS(filepath.Join(b.skills, entry.Name())))
			copied++
		}
	}
	return copied, err
}

// writeSkill makes up a skill. Of every four, one needs a program and one a variable, each of its own.
func writeSkill(dir string, number int, remark string) error {
	name := "task-" + strconv.Itoa(number)
	metadata := []string{
		"", `metadata: {"openclaw": {"emoji": "🧰", "requires": {"bins": ["` + name + `"]}}}` + "\n",
		"", fmt.Sprintf("metadata:\n  openclaw:\n    requires:\n      env: [TASK_%d_KEY]\n", number),
	}[number%4]
	return writeFile(filepath.Join(dir, name, "SKILL.md"), fmt.Sprintf(
		"---\nname: %s\ndescription: Looks up, compares and reports the records of kind %d. Use it when the user asks about those, or wants them summed up.%s\n%s---\n\nRead the records, then report.\n",
		name, number, remark, metadata))
}

func writeFile(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(text), 0o600)
}
