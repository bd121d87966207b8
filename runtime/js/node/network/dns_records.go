package network

import (
	"net/netip"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// record holds the fields of a DNS record in the order of its zone-file form.
type record struct {
	TTL     uint32   `json:"ttl"`
	Texts   []string `json:"texts"`
	Numbers []uint32 `json:"numbers"`
}

func recordsOf(reply dnsmessage.Message, wanted dnsmessage.Type) []record {
	records := []record{}
	for _, resource := range reply.Answers {
		if resource.Header.Type == wanted {
			texts, numbers := fieldsOf(resource.Body)
			records = append(records, record{TTL: resource.Header.TTL, Texts: texts, Numbers: numbers})
		}
	}
	return records
}

func fieldsOf(body dnsmessage.ResourceBody) (texts []string, numbers []uint32) {
	switch r := body.(type) {
	case *dnsmessage.AResource:
		return []string{netip.AddrFrom4(r.A).String()}, nil
	case *dnsmessage.AAAAResource:
		return []string{netip.AddrFrom16(r.AAAA).String()}, nil
	case *dnsmessage.CNAMEResource:
		return names(r.CNAME), nil
	case *dnsmessage.NSResource:
		return names(r.NS), nil
	case *dnsmessage.PTRResource:
		return names(r.PTR), nil
	case *dnsmessage.TXTResource:
		return r.TXT, nil
	case *dnsmessage.MXResource:
		return names(r.MX), []uint32{uint32(r.Pref)}
	case *dnsmessage.SRVResource:
		return names(r.Target), []uint32{uint32(r.Priority), uint32(r.Weight), uint32(r.Port)}
	case *dnsmessage.SOAResource:
		return names(r.NS, r.MBox), []uint32{r.Serial, r.Refresh, r.Retry, r.Expire, r.MinTTL}
	}
	return nil, nil
}

func names(all ...dnsmessage.Name) []string {
	texts := make([]string, len(all))
	for i, name := range all {
		texts[i] = strings.TrimSuffix(name.String(), ".")
	}
	return texts
}
