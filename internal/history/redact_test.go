package history

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// What stands in «» is secret, and nothing else is. A ^ only keeps scanners from taking a sample for a real key.
const samples = `export OPENAI_API_KEY=«abc» && PGPASSWORD=«'a b'» psql
export AWS_SECRET_ACCESS_KEY=«wJalr/K7MDENG» MYSQL_PWD=«x» DB_PASS=«y»
use «sk-^proj-abcdefgh12345678» and «ghp_^abcdefghij0123456789» and «AKIA^ABCDEFGH12345678»
decode «eyJ^hbGciOiJI.eyJzdWIiOiIx.c2ln»
echo '«-----BEGIN RSA PRIVATE^ KEY----- MIIE -----END RSA PRIVATE KEY-----»' > key
git clone https://bob:«p@ss»@example.com/a.git
curl -H 'Authorization: Bearer «abc»' -H "X-Api-Key: «def»" 'https://example.com/?key=«ghi»&q=1'
curl -su bob:«pw» -d '{"password": «"a b"»}' example.com
wget --user bob --password «pw» example.com; tool --api-key «k» --token=«t»
mysql -u root -p«pw» shop; sshpass -p «pw» ssh a; redis-cli -h a -a «pw»; zip -P «pw» a.zip a; 7z x -p«pw» a.7z
docker login -u bob -p «pw»; htpasswd -bc f bob «pw»
openssl enc -aes256 -pass pass:«pw»; openssl enc -k «pw»; ssh-keygen -t rsa -N «'a b'»
echo 'bob:«pw»' | sudo chpasswd; echo «pw» | sudo -S ls
CREATE USER bob IDENTIFIED BY «'pw'»
aws configure set aws_secret_access_key «abc»
nmcli dev wifi connect home password «Tr0ub4dor»
connect to the database with password «swordfish» as bob
my password is «letmein»
set the password for user bob to «swordfish»
zip it, password «"correct horse"»
call it with api key «a1b2c3d4e5»
generate a random password of 16 characters
change my password
log in with password authentication and a key
grep -r password /etc; cat /etc/passwd; passwd bob; sudo passwd user123
grep -ri 'password=' . ; grep "token:" app.log
mysql -u root -p shop; mkdir -p a; ssh -p 2222 a; ssh-keygen -N ''
export TOKEN=$OTHER; curl -H "Authorization: Bearer $TOKEN" http://localhost:8080/a@b
add the key ~/.ssh/id_ed25519, then the key id_ed25519, and sort --key=2
docker login --password-stdin -u bob; ls sk-learn-examples-folder`

func TestRedact(t *testing.T) {
	for sample := range strings.Lines(strings.ReplaceAll(samples, "^", "")) {
		text := strings.NewReplacer("«", "", "»", "").Replace(sample)
		if got, want := Redact(text)[0], regexp.MustCompile(`«.*?»`).ReplaceAllString(sample, Redacted); got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}

func TestASecretGoesFromRelatedTexts(t *testing.T) {
	got := Redact("log in as bob with swordfish", "mysql -u bob -p'swordfish'")
	if strings.Contains(got[0]+got[1], "swordfish") {
		t.Errorf("got %q", got)
	}
}

func hidesKey(t interface{ Fatalf(string, ...any) }, before, after string) {
	key := "ghp_" + strings.Repeat("Zq7", 12)
	if got := Redact(before + " " + key + " " + after)[0]; strings.Contains(got, key[4:]) && !strings.Contains(before+after, key[4:]) {
		t.Fatalf("got %q", got)
	}
}

func TestKeyIsHiddenInAnyText(t *testing.T) {
	flag.Set("rapid.seed", "1")
	words := rapid.SliceOf(rapid.SampledFrom(strings.Fields(samples)))
	rapid.Check(t, func(t *rapid.T) {
		hidesKey(t, strings.Join(words.Draw(t, "before"), " "), strings.Join(words.Draw(t, "after"), " "))
	})
}

func FuzzRedact(f *testing.F) {
	f.Add(`password="`, `" -p`)
	f.Fuzz(func(t *testing.T, before, after string) { hidesKey(t, before, after) })
}

func BenchmarkRedact(b *testing.B) {
	for b.Loop() {
		Redact("find files bigger than 100MB in this folder", "find . -type f -size +100M")
	}
}
