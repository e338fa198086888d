- rule: Tunnel or port forward set up
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\netsh.exe',
      CommandLine: 'netsh interface portproxy add v4tov4 listenport=8443 connectaddress=10.1.1.5 connectport=3389'}
  innocent: {Image: 'C:\Windows\System32\netsh.exe', CommandLine: 'netsh interface portproxy show all'}
- rule: Named pipe of an attack framework
  match:
    - {log: sysmon, id: 17, PipeName: '\MSSE-1234-server'}
  innocent: {PipeName: '\MsFteWds'}
- rule: Remote access software installed as a service
  match:
    - {log: system, id: 7045, ServiceName: 'AnyDesk',
      ImagePath: 'C:\ProgramData\AnyDesk\AnyDesk.exe --service'}
  innocent: {ServiceName: 'Agent', ImagePath: 'C:\Program Files\Vendor\agent.exe'}
- rule: Downloaded or temporary program used the network
  match:
    - {log: sysmon, id: 3, Image: 'C:\Users\clerk\Downloads\a.exe', Initiated: 'true',
      DestinationIp: '203.0.113.5'}
  innocent: {Image: 'C:\Program Files\Vendor\agent.exe'}
- rule: Shell or script host looked up a paste, tunnel or webhook site
  match:
    - {log: sysmon, id: 22, Image: 'C:\Windows\System32\wscript.exe', QueryName: 'pastebin.com'}
  innocent: {Image: 'C:\Program Files\Mozilla Firefox\firefox.exe'}
