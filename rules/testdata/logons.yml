- rule: Password guessing against one account
  match:
    - {log: security, id: 4625, repeat: 10, TargetUserName: helpdesk, LogonType: '3'}
  innocent: {repeat: 9}
- rule: Logon succeeded after password guessing
  match:
    - {log: security, id: 4625, repeat: 20, TargetUserName: helpdesk, LogonType: '3'}
    - {log: security, id: 4624, TargetUserName: helpdesk, TargetDomainName: CORP,
      TargetUserSid: S-1-5-21-1-2-3-1104, LogonType: '10'}
  innocent: {repeat: 3}
- rule: Password spraying from one origin
  match:
    - {log: security, id: 4625, repeat: 8, TargetUserName: 'user{n}', LogonType: '3', IpAddress: 10.1.1.5}
  innocent: {IpAddress: '10.1.1.{n}'}
- rule: RDP logon from a public address
  match:
    - {log: security, id: 4624, TargetUserName: helpdesk, LogonType: '10', IpAddress: 203.0.113.5}
  innocent: {IpAddress: 10.1.1.5}
- rule: RDP logon from inside the network
  match:
    - {log: security, id: 4624, TargetUserName: helpdesk, LogonType: '10', IpAddress: 10.1.1.5}
  innocent: {LogonType: '3'}
- rule: RDP connection to another host
  match:
    - {log: security, id: 4648, SubjectUserName: helpdesk, TargetUserName: helpdesk,
      TargetServerName: FILES01, TargetInfo: TERMSRV/FILES01}
  innocent: {TargetServerName: localhost, TargetInfo: localhost}
- rule: Credentials sent to another host
  match:
    - {log: security, id: 4648, SubjectUserName: clerk, SubjectDomainName: CORP, SubjectLogonId: '0x51a2c',
      TargetUserName: helpdesk, TargetDomainName: CORP, TargetServerName: FILES01, TargetInfo: cifs/FILES01}
  innocent: {TargetServerName: localhost, TargetInfo: localhost}
