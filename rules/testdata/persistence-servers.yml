- rule: Web server wrote a script page
  match:
    - {log: sysmon, id: 11, Image: 'C:\Windows\System32\inetsrv\w3wp.exe',
      TargetFilename: 'C:\inetpub\wwwroot\help.aspx'}
  innocent: {TargetFilename: 'C:\inetpub\wwwroot\uploads\photo.jpg'}
- rule: SQL Server set to run operating-system commands
  match:
    - {log: application, id: 15457, provider: 'MSSQLSERVER', Data: 'xp_cmdshell 0 1'}
  innocent: {Data: 'xp_cmdshell 1 0'}
