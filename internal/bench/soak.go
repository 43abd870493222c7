package main

import "fmt"

// soak prints the resident's memory as it answers many different requests.
func soak(binary string, s setting, requests []string, count int) error {
	saysh, err := newSaysh(binary, s)
	if err != nil {
		return err
	}
	defer saysh.close()
	for n := 1; n <= count; n++ {
		if _, _, err := saysh.run(fmt.Sprintf("%s, in folder%d", requests[n%len(requests)], n)); err != nil {
			return err
		}
		if n%max(count/10, 1) == 0 {
			fmt.Printf("%d MB after %d requests\n", saysh.memory()/1e6, n)
		}
	}
	return nil
}
