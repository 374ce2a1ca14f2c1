import type { ProgramSpec } from './declare.ts';

/** Options whose value logs in to the server or a proxy. */
export const CURL_LOGINS = `-u --user --oauth2-bearer -U --proxy-user -b --cookie -x --proxy --preproxy --tlsuser
  --proxy-tlsuser --ftp-account --login-options --sasl-authzid`;

/** Options whose value goes out as it is written. */
export const CURL_TEXTS = `--data-raw --form-string -A --user-agent -e --referer -X --request --request-target -r --range
  -Q --quote -t --telnet-option --mail-from --mail-rcpt --mail-auth --doh-url --resolve --connect-to --aws-sigv4
  --ftp-alternative-to-user --haproxy-clientip`;

/** Options that name a file for curl to write, besides the download. */
export const CURL_RECORDS =
  '-c --cookie-jar -D --dump-header --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc --ssl-sessions';

export const CURL_OPTIONS: ProgramSpec = {
  valued: `${CURL_LOGINS} ${CURL_TEXTS} ${CURL_RECORDS} -d --data --data-ascii --data-binary --data-urlencode --json -F
    --form -H --header --proxy-header -T --upload-file --url --url-query --variable -K --config -o --output --output-dir
    -w --write-out --etag-compare --abstract-unix-socket --unix-socket --cacert --capath -E --cert --cert-type --ciphers
    --connect-timeout -C --continue-at --create-file-mode --crlfile --curves --delegation --dns-interface --dns-ipv4-addr
    --dns-ipv6-addr --dns-servers --ech --egd-file --engine --expect100-timeout --ftp-method -P --ftp-port
    --ftp-ssl-ccc-mode --happy-eyeballs-timeout-ms --hostpubmd5 --hostpubsha256 --interface --ip-tos --ipfs-gateway
    --keepalive-cnt --keepalive-time --key --key-type --knownhosts --krb --limit-rate --local-port --max-filesize
    --max-redirs -m --max-time --netrc-file --noproxy --parallel-max --parallel-max-host --pass --pinnedpubkey --proto
    --proto-default --proto-redir --proxy-cacert --proxy-capath --proxy-cert --proxy-cert-type --proxy-ciphers
    --proxy-crlfile --proxy-key --proxy-key-type --proxy-pass --proxy-pinnedpubkey --proxy-service-name
    --proxy-tls13-ciphers --proxy-tlsauthtype --proxy-tlspassword --proxy1.0 --pubkey --random-file --rate --retry
    --retry-delay --retry-max-time --service-name --sigalgs --socks4 --socks4a --socks5 --socks5-gssapi-service
    --socks5-hostname -Y --speed-limit -y --speed-time --tftp-blksize -z --time-cond --tls-max --tls13-ciphers
    --tlsauthtype --tlspassword --trace-config --upload-flags --vlan-priority`,
  flags: `--anyauth -a --append --basic --ca-native --cert-status --compressed --compressed-ssh --create-dirs --crlf
    --digest -q --disable --disable-eprt --disable-epsv --disallow-username-in-url --doh-cert-status --doh-insecure
    --dump-ca-embed -f --fail --fail-early --fail-with-body --false-start --follow --form-escape --ftp-create-dirs
    --ftp-pasv --ftp-pret --ftp-skip-pasv-ip --ftp-ssl-ccc --ftp-ssl-control -G --get -g --globoff --haproxy-protocol -h
    -I --head --http0.9 -0 --http1.0 --http1.1 --http2 --http2-prior-knowledge --http3 --http3-only
    --ignore-content-length -i --include --show-headers -k --insecure -4 --ipv4 -6 --ipv6 -j --junk-session-cookies -l
    --list-only -L --location --location-trusted --mail-rcpt-allowfails -M --manual --metalink --mptcp --negotiate -n
    --netrc --netrc-optional -: --next -N --ntlm --ntlm-wb --out-null -Z --parallel --parallel-immediate --path-as-is
    --post301 --post302 --post303 -# --progress-bar --proxy-anyauth --proxy-basic --proxy-ca-native --proxy-digest
    --proxy-http2 --proxy-insecure --proxy-negotiate --proxy-ntlm --proxy-ssl-allow-beast --proxy-ssl-auto-client-cert
    --proxy-tlsv1 -p --proxytunnel --raw -J --remote-header-name -O --remote-name --remote-name-all -R --remote-time
    --remove-on-error --retry-all-errors --retry-connrefused --sasl-ir -S --show-error -s --silent --skip-existing
    --socks5-basic --socks5-gssapi --socks5-gssapi-nec --ssl --ssl-allow-beast --ssl-auto-client-cert --ssl-reqd
    --ssl-no-revoke --ssl-revoke-best-effort -2 --sslv2 -3 --sslv3 --styled-output --suppress-connect-headers
    --tcp-fastopen --tcp-nodelay --tftp-no-options --tls-earlydata -1 --tlsv1 --tlsv1.0 --tlsv1.1 --tlsv1.2 --tlsv1.3
    --tr-encoding --trace-ids --trace-time -B --use-ascii -v --verbose -V --xattr`,
  abbreviates: '',
  dryRun: '-h -V -M --manual',
};
