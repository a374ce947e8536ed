"""The words that tell secrets from their look-alikes. All are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These count wherever they occur in a name. A space stands for any separator, or none.
PASSWORD_STEMS = (
    *("password", "pass word", "passwd", "pass phrase", "passcode", "mnemonic", "seed phrase"),
    *("recovery phrase", "passwort", "kennwort", "mot de passe", "contraseña", "contrasena"),
    *("contrasenya", "senha", "palavra passe", "parola", "wachtwoord", "lösenord", "losenord"),
    *("passord", "adgangskode", "kodeord", "salasana", "lykilorð", "hasło", "haslo", "heslo"),
    *("jelszó", "jelszo", "lozinka", "geslo", "slaptažodis", "şifre", "sifre", "kata sandi"),
    *("kata laluan", "mật khẩu", "mat khau", "nenosiri", "κωδικός", "пароль", "пароля", "парола"),
    *("лозинка", "סיסמה", "סיסמא", "كلمة المرور", "كلمة السر", "رمز عبور", "पासवर्ड", "รหัสผ่าน"),
    *("密码", "密碼", "口令", "パスワード", "暗証番号", "비밀번호", "암호", "패스워드"),
    *("requirepass", "masterauth", "storepass", "keypass", "sshpass", "rootpw", "bindpw"),
    *("dbpass", "userpwd", "rocommunity", "rwcommunity", "wi fi key", "wlan key"),
)
SECRET_STEMS = (
    *("secret", "credential", "geheim", "segredo", "segreto", "sekret", "секрет"),
    *("api key", "app key", "access key", "account key", "auth key", "private key", "priv key"),
    *("signing key", "encryption key", "master key", "shared key", "hmac key", "jwt key"),
    *("密钥", "秘钥", "金鑰", "秘密鍵", "シークレット", "시크릿"),
)
TOKEN_STEMS = (
    *("token", "bearer", "authorization", "licence key", "license key"),
    *("logged in key", "nonce key"),
    *("schlüssel", "schluessel", "zugangsdaten", "jeton", "токен", "ключ"),
    *("令牌", "トークン", "토큰"),
)

# These count only as whole words: `pass` is in `bypass`, and `pin` in `mapping`.
PASSWORD_WORDS = _words("pass pwd pw psw pswd pword psk pin mdp clave parol mima sandi")
EVERYDAY_WORDS = _words("pass pin auth salt pepper")  # and these mean little in a sentence
PASSWORD_ENDINGS = ("pass", "pwd")  # of words run together, such as `smtppass`; a weaker sign
TOKEN_WORDS = _words("auth creds salt pepper")

# Next to one of these, `pass` is a verdict, a ticket or a step.
OTHER_PASSES = _words("""
    all avg boarding check checks compiler day depth did fail fastcgi final grpc high last low
    mark marks max min multi n num one opt pct per percent rate ratio render result results
    score season second shadow single status sum test tests through time total two uwsgi
""")

# What may follow such a word in a name without changing its meaning, as in `password_prod`.
NEUTRAL = _words("""
    value val str string text plain plaintext raw literal bytes b64 base64 hex data key base code
    default old new prod production dev stage staging test live local admin root user db s o a e n
    is nis tr d ordine
""")

# After such a word these say that the name is about the secret, as in `password_field`.
ABOUT = _words("""
    algorithm alias alphabet chars charset arn attr attribute backend button cache class col column
    command count desc description dir encoder endpoint env error expiry field file filename fmt
    format hasher header help hint id ids index input kind label len length lifetime limit location
    max message method min mode msg name names param path pattern placeholder policy prefix prompt
    provider re ref regex regexp rule schema scope selector separator setting size source strength
    suffix table template timeout title ttl type uri url validator var variable version view
""")

# Before such a word these say that a plain value is a caption or the name of a resource.
NOT_THE_SECRET = _words("""
    ask bad btn cert change confirm empty enter err error existing field first forgot forgotten has
    hide incorrect invalid is label lbl missing msg next no page pull render repeat require required
    reset retype route second show title tls toggle update use weak wrong
""")

# A random string near one of these is a secret; near one of the next, it is not.
SECRET_HINTS = _words("""
    apikey appid auth authorization basic bearer chave chiave cle clef clé cookie credential
    credentials creds dsn hmac jsessionid jwt key keys klucz llave login nyckel pat pepper phpsessid
    private salt sas secret secrets sess session sessionid sid sig signing sleutel token tokens
    webhook webhooks
""")
HARMLESS_HINTS = _words("""
    address alphabet artifact asset base64 blob build cert certificate chars charset checksum chunk
    cid commit cursor digest digits etag example expected fingerprint guid h1 hash icon id ids image
    img integrity ipfs job letters logo md5 nistp256 nonce pk png pub pubkey public ref req rev
    revision serial sha signature sitekey span ssh sum thumbprint trace txn uid uuid verification
    version
""")
# What a key or a token that opens nothing is called.
HARMLESS_KEYS = _words("""
    authorized cache cancellation continuation dedup foreign gpg host idempotency lock object page
    partition pgp primary pub public publishable recv routing row shard site sort
""")

# A value that is just one of these is a type, a setting or a stand-in.
ORDINARY = _words("""
    absent always any array auto basic bearer blank bool boolean buffer byte bytes char default
    digest disabled dummy empty enabled encrypted error example false file filtered hashed hidden
    ignored include inherit input int integer invalid keep keyring list mandatory masked missing
    never nil none nothing null number object omit omitted optional plain plaintext present prompt
    random redacted removed required same-origin sample scrubbed self sensitive something stdin str
    string text this todo true undefined unknown unset unused value varchar vault void
    fail failed okay passed pending skip skipped
""")

# A phrase with one of these is a sentence, not a passphrase.
SENTENCE_WORDS = _words("""
    a an and are at be by can cannot characters enter for from has if in invalid is it least must no
    not of on or please required should the this to too used when will with you your
""")

# The commonest letter pairs in the words of source code: 9 in 10 of theirs, 3 in 10 by chance.
COMMON_PAIRS = _words("""
    ab ac ad ag ai ak al am an ap ar as at au av ay ba be bi bl bo bu ca ce ch ci ck cl co cr ct cu
    da de di do ds du ea ec ed ee ef eg el em en ep er es et ev ex fa fe ff fi fo fr fu ge gh gi gs
    ha he hi ho ia ib ic id ie if ig il im in io ip ir is it iv iz ke la ld le li ll lo ls lt lu ly
    ma me mi mo mp na nc nd ne nf ng ni no ns nt nu ob oc od ol om on oo op or os ot ou ov ow pa pe
    pi pl po pp pr pt qu ra rc rd re rg ri rm rn ro rr rs rt ru ry sa sc se sh si so sp ss st su ta
    te th ti to tr ts tt tu ty ub ue ui ul um un up ur us ut va ve vi wa wh wi xc xt ys yt ze
""")
